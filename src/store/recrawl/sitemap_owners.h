/* Whose pages a sitemap may list, besides those of its own host: the origins whose robots.txt names
 * it, or names an index that leads to it (sitemaps.org, "Sitemaps & Cross Submits"). */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* The owner of a sitemap that the user named, which may list any host. */
#define SITEMAP_OWNER_ANY ""

/* False if it had that owner already. */
bool sitemap_owners_add(Db *db, UrlId sitemap, const char *origin);

/* The origins that own the sitemap, as strings such as "https://example.org". */
GPtrArray *sitemap_owners_read(Db *db, UrlId sitemap);

/* Appends the sitemaps that the origin's robots.txt itself has named. */
void sitemap_owners_list_named(Db *db, const char *origin, GArray *sitemaps);

/* Returns how many owners are left. */
int64_t sitemap_owners_remove(Db *db, UrlId sitemap, const char *origin);
