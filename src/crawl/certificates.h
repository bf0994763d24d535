/* Notes the term of each server's certificate, for the audit's rule certificate-expiring.
 *
 * This is no page reader, because a renewed certificate must count even if every page is answered
 * with a 304 and is not read again. */
#pragma once

#include "crawl/setup.h"

/* Does nothing without --check seo. */
void certificates_attach(Crawl *crawl);
