#include "crawl/seeds.h"

#include "crawl/admit.h"
#include "crawl/scope.h"
#include "crawl/sitemaps.h"

#define WANTED (URL_FOLLOWED | URL_VOUCHED)

static void add_seed(Crawl *crawl, const Url *url, bool bare)
{
    scope_add_seed(crawl, url);
    const Arrival arrival = {.flags = WANTED | URL_SEED | (bare ? URL_BARE : 0), .cash = 1};
    admit(crawl, url, &arrival);
}

void crawl_add_listed_seed(Crawl *crawl, Usec now, const TypedUrl *seed)
{
    crawl->now = now;
    const Url url = url_view(span_of(seed->url));
    add_seed(crawl, &url, seed->bare);
}

void crawl_add_known_url(Crawl *crawl, Usec now, const TypedUrl *known)
{
    crawl->now = now;
    const Url url = url_view(span_of(known->url));
    admit(crawl, &url, &(Arrival){.depth = DEPTH_UNKNOWN, .flags = WANTED | URL_LISTED});
}

bool crawl_has_seed(Crawl *crawl, const TypedUrl *seed)
{
    const Url url = url_view(span_of(seed->url));
    UrlRow row;
    return admit_find(crawl, &url, &row) && row.depth == 0;
}

void seeds_add_typed(Crawl *crawl)
{
    const GPtrArray *seeds = crawl->setup.typed_seeds;
    for (guint i = 0; i < seeds->len; i++)
        crawl_add_listed_seed(crawl, crawl->now, seeds->pdata[i]);
    const GPtrArray *sitemaps = crawl->settings->sitemaps;
    for (guint i = 0; i < sitemaps->len; i++)
        sitemaps_admit(crawl, span_of(sitemaps->pdata[i]), NULL, 0);
}

void seeds_fall_back_to_http(Crawl *crawl, const Url *url)
{
    g_autofree char *text = g_strconcat("http", url->text.data + strlen("https"), NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url plain;
    if (url->https && url_parse(span_of(text), NULL, NULL, buffer, &plain))
        add_seed(crawl, &plain, false);
}
