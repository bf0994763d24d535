/* Takes URL_IN_SITEMAP from the URLs that no sitemap lists any more, and withdraws the sitemaps
 * that nothing names. An entry that one sitemap has dropped may stand in another, and an index may
 * drop a whole sitemap, so it goes through them all, a slice at a time. No sitemap may be read
 * meanwhile. */
#pragma once

#include "crawl/recrawl/state.h"

typedef struct Delisting Delisting;

Delisting *delisting_new(Crawl *crawl);
void delisting_free(Delisting *delisting);

/* False once it is done. */
bool delisting_step(Recrawl *recrawl, Delisting *delisting);
