/* Seeds, and the other URLs that a user names. */
#pragma once

#include "crawl/pipeline/state.h"

void seeds_add(Crawl *crawl, const TypedUrl *seed);
bool seeds_contain(Crawl *crawl, const TypedUrl *seed);

/* An entry of --known-urls, which is fetched if it is in scope, but has no depth. */
void seeds_add_known_url(Crawl *crawl, const TypedUrl *known);

/* `url` is a bare domain's https guess, which has failed. Tries http instead or, if the name does
 * not resolve, its www. form. */
void seeds_fall_back(Crawl *crawl, const Url *url, Reason failure);

/* Whether the job is for a typed seed, or for where one redirects, whose sitemap is worth guessing
 * if robots.txt names none. */
bool seeds_call_for_sitemap(Crawl *crawl, const Job *job, const UrlRow *row);
