/* Seeds, and the other URLs that a user names. */
#pragma once

#include "crawl/core.h"

/* Admits the seeds of the command line, and --sitemap. */
void seeds_add_typed(Crawl *crawl);

/* `url` is a bare domain's https guess, which has failed. Tries http instead or, if the name does
 * not resolve, its www. form. */
void seeds_fall_back(Crawl *crawl, const Url *url, Reason failure);

/* Whether the job is for a typed seed, or for where one redirects, whose sitemap is worth guessing
 * if robots.txt names none. */
bool seeds_call_for_sitemap(Crawl *crawl, const Job *job, const UrlRow *row);
