/* Seeds, and the other URLs that a user names. */
#pragma once

#include "crawl/core.h"

/* Admits the seeds of the command line, and --sitemap. */
void seeds_add_typed(Crawl *crawl);

/* `url` is a bare domain's https guess, which has failed. */
void seeds_fall_back_to_http(Crawl *crawl, const Url *url);
