#include "crawl/parts/sitemap_rights.h"

struct SitemapRights {
    GPtrArray *origins; /* its owners, and last its own */
    GPtrArray *hosts;   /* of those, without "www." */
    bool covers_all;
};

static Span without_www(Span host)
{
    return span_has_prefix(host, SPAN("www.")) ? span_slice(host, strlen("www."), host.length)
                                               : host;
}

static char *host_of_origin(const char *origin)
{
    g_autofree char *root = g_strconcat(origin, "/", NULL);
    return span_dup(without_www(url_view(span_of(root)).host));
}

SitemapRights *sitemap_rights_read(Db *db, UrlId sitemap, const Url *url)
{
    SitemapRights *rights = g_new0(SitemapRights, 1);
    rights->origins = sitemap_owners_read(db, sitemap);
    rights->hosts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(rights->origins, span_dup(url->origin));
    for (guint i = 0; i < rights->origins->len; i++) {
        const char *origin = rights->origins->pdata[i];
        if (g_str_equal(origin, SITEMAP_OWNER_ANY))
            rights->covers_all = true;
        else
            g_ptr_array_add(rights->hosts, host_of_origin(origin));
    }
    return rights;
}

void sitemap_rights_free(SitemapRights *rights)
{
    g_ptr_array_unref(rights->origins);
    g_ptr_array_unref(rights->hosts);
    g_free(rights);
}

bool sitemap_rights_cover(const SitemapRights *rights, Span host)
{
    for (guint i = 0; i < rights->hosts->len; i++)
        if (span_equal(span_of(rights->hosts->pdata[i]), without_www(host)))
            return true;
    return rights->covers_all;
}

bool sitemap_rights_grant(Db *db, UrlId sitemap, const Url *url, const char *origin)
{
    if (!sitemap_owners_add(db, sitemap, origin))
        return false;
    g_autofree char *host = g_str_equal(origin, SITEMAP_OWNER_ANY) ? NULL : host_of_origin(origin);
    return !host || !span_equal(span_of(host), without_www(url->host));
}

bool sitemap_rights_pass_on(const SitemapRights *rights, Db *db, UrlId sitemap, const Url *url)
{
    bool gains = false;
    for (guint i = 0; i < rights->origins->len; i++)
        gains |= sitemap_rights_grant(db, sitemap, url, rights->origins->pdata[i]);
    return gains;
}
