/* What each sitemap listed when it was last read. Ids are in arrays of UrlId. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* Replaces the sitemap's entries, or with `adds` joins them. True if it had others before. */
bool listings_write(Db *db, UrlId sitemap, const GArray *entries, bool adds);

bool listings_has_entries(Db *db, UrlId sitemap);

/* Gives the entries of a sitemap to the one that it now redirects to, unless that has its own. */
void listings_hand_over(Db *db, UrlId from, UrlId to);

/* Appends the sitemaps that robots.txt or the user named. */
void listings_list_roots(Db *db, GArray *sitemaps);

/* Appends its entries; those that have entries of their own go to `sitemaps` instead. */
void listings_read(Db *db, UrlId sitemap, GArray *pages, GArray *sitemaps);

void listings_forget(Db *db, UrlId sitemap);

/* Appends the URLs from `first` to `last` that need no link to belong to the crawl: seeds, and the
 * entries of sitemaps, of --known-urls and of feeds. */
void listings_list_named_urls(Db *db, UrlId first, UrlId last, GArray *ids);
