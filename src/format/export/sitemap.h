/* The indexable pages, by the protocol of sitemaps.org. */
#pragma once

#include "store/db/db.h"

typedef struct {
    int64_t urls;
    int64_t too_long; /* left out, since the protocol forbids them */
    int64_t sites;
    int64_t parts; /* files beside the index; 0 if one file holds all */
} SitemapTotals;

/* `path` is as for output_open(). If one file cannot hold all the URLs it becomes an index of
 * parts, named "STEM-1.xml" and so on, which it expects at the root of their site. The caller holds
 * a transaction. */
bool sitemap_export(Db *db, const char *path, SitemapTotals *totals, GError **error);
