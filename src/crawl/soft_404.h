/* Asks each crawled host, once, for a URL that cannot exist. The audit's rule soft-404 compares the
 * host's other responses with that one. */
#pragma once

#include "crawl/setup.h"

/* Does nothing without --check seo. */
void soft_404_attach(Crawl *crawl);
