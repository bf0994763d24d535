#include "crawl/pipeline/seeds.h"

#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/rules.h"
#include "crawl/pipeline/scope_growth.h"
#include "web/domain.h"
#include "web/route.h"

#define WANTED (URL_FOLLOWED | URL_VOUCHED)

static void add_seed(Crawl *crawl, const Url *url, bool bare)
{
    const Url normal = admit_normalize(crawl, NULL, url);
    scope_growth_add_seed(crawl, &normal);
    const Arrival arrival = {.flags = WANTED | URL_SEED | (bare ? URL_BARE : 0), .cash = 1};
    admit(crawl, url, &arrival);
}

static Url url_of(const Crawl *crawl, const TypedUrl *typed, GString *buffer)
{
    const Url url = url_view(span_of(typed->url));
    return route_join(&url, settings_route_of(crawl->settings, span_of(typed->route)), buffer);
}

void seeds_add(Crawl *crawl, const TypedUrl *seed)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    const Url url = url_of(crawl, seed, buffer);
    add_seed(crawl, &url, seed->bare);
}

void seeds_add_known_url(Crawl *crawl, const TypedUrl *known)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    const Url url = url_of(crawl, known, buffer);
    admit(crawl, &url, &(Arrival){.depth = DEPTH_UNKNOWN, .flags = WANTED | URL_LISTED});
}

bool seeds_contain(Crawl *crawl, const TypedUrl *seed)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    const Url typed = url_of(crawl, seed, buffer);
    const Url url = admit_normalize(crawl, NULL, &typed);
    UrlRow row;
    return admit_find(crawl, &url, &row) && row.depth == 0;
}

static void fall_back_to_http(Crawl *crawl, const Url *url)
{
    g_autofree char *text = g_strconcat("http", url->text.data + strlen("https"), NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url plain;
    if (!url->https || !url_parse(span_of(text), NULL, NULL, buffer, &plain))
        return;
    route_attach(route_of(url->text), buffer, &plain);
    add_seed(crawl, &plain, false);
}

/* Only a registrable domain has a www. form: "www.wiki" would be a stranger's host. */
static void fall_back_to_www(Crawl *crawl, const Url *url)
{
    g_autofree char *host = span_dup(url->host);
    g_autofree char *www_host = g_strconcat("www.", host, NULL);
    if (!url->https || !g_str_equal(domain_of(www_host), host))
        return;
    g_autofree char *text = g_strconcat("https://www.", url->host.data, NULL);
    const Url www = url_view(span_of(text));
    /* Processes that share a crawl must agree on which seeds were typed. */
    if (!crawl->mode.is_shared)
        command_line_seeds_add_alias(crawl->seeds, url, &www);
    add_seed(crawl, &www, true);
}

void seeds_fall_back(Crawl *crawl, const Url *url, Reason failure)
{
    if (failure == REASON_DNS)
        fall_back_to_www(crawl, url);
    else
        fall_back_to_http(crawl, url);
}

/* Follows the redirects that led to a row of depth 0 back to their seed. */
static bool comes_from_typed_host(Crawl *crawl, UrlRow row)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned hop = 0; hop < MAX_REDIRECTS && row.parent; hop++)
        if (!urls_get(crawl->urls, row.parent, &row, text))
            return false;
    return text->len > 0 &&
           crawl_is_users_host(crawl,
                               host_cache_get(crawl->hosts, url_view(span_of_string(text)).host));
}

bool seeds_call_for_sitemap(Crawl *crawl, const Job *job, const UrlRow *row)
{
    const Settings *settings = crawl->settings;
    if (!crawl->setup.guesses_sitemaps || row->depth > 0 || settings->max_depth == 0 ||
        settings->sitemaps->len > 0)
        return false;
    if (crawl_is_users_host(crawl, job->host))
        return true;
    /* A seed that lands on a profile page must not bring in the platform's sitemap. */
    g_autofree char *text = g_strdup_printf("%.*s/", SPAN_ARGS(job->request.url.origin));
    const Url root = url_view(span_of(text));
    return comes_from_typed_host(crawl, *row) && crawl_is_in_scope(crawl, job->host, &root);
}
