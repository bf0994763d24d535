/* Which hosts a sitemap speaks for. Anyone can list https://b.example/gone in a sitemap on
 * a.example; that makes it no orphan and no fault of b.example, unless the robots.txt of b.example
 * names that sitemap. Hosts that differ only in "www." count as one. */
#pragma once

#include "store/recrawl/sitemap_owners.h"
#include "web/url.h"

typedef struct SitemapRights SitemapRights;

SitemapRights *sitemap_rights_read(Db *db, UrlId sitemap, const Url *url);
void sitemap_rights_free(SitemapRights *rights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SitemapRights, sitemap_rights_free)

bool sitemap_rights_cover(const SitemapRights *rights, Span host);

/* Lets a sitemap speak for the host of `origin`. True if it did not before. */
bool sitemap_rights_grant(Db *db, UrlId sitemap, const Url *url, const char *origin);

/* Gives an index's rights to a sitemap that it lists. True if that gains any. */
bool sitemap_rights_pass_on(const SitemapRights *rights, Db *db, UrlId sitemap, const Url *url);
