#include "crawl/pipeline/rules.h"

#include "crawl/pipeline/extension.h"
#include "web/resources/resource.h"
#include "web/unsafe.h"

enum {
    MAX_SITEMAP_NESTING = 5,
    MAX_EMPTY_SITEMAPS = 500
};

typedef struct {
    Crawl *crawl;
    const Settings *settings;
    Host *host;
    const Url *url;
    const UrlRow *row;
    bool in_scope;
    bool probe;
} Case;

static bool is_seed(const Case *c)
{
    return c->row->depth == 0;
}

/* A URL that is neither followed nor an asset came from a nofollow link, unless it lies past the
 * last redirect that is followed. */
static bool has_only_nofollow_links(const Case *c)
{
    return !(c->row->flags & (URL_FOLLOWED | URL_ASSET)) && c->row->hops <= MAX_REDIRECTS;
}

static bool is_followed(const Case *c)
{
    if (!has_only_nofollow_links(c))
        return c->row->flags & URL_FOLLOWED;
    return c->settings->follow_nofollow ||
           (c->settings->ignore_robots && crawl_is_users_host(c->crawl, c->host));
}

/* Whether --check external asks for the URL. It does for the target of a nofollow link, which a
 * visitor can click like any other, and for that target's redirects. It does not for a URL that
 * only a sitemap or a list names. */
static bool is_outside_link(const Case *c)
{
    const UrlRow *row = c->row;
    if (has_only_nofollow_links(c))
        return !c->in_scope || row->hops > 0;
    return row->flags & URL_FOLLOWED && (row->depth != DEPTH_UNKNOWN ||
                                         !(row->flags & (URL_IN_SITEMAP | URL_LISTED | URL_STRAY)));
}

/* A folder's crawl stays off the network without --check external. */
static bool is_kept_offline(const Case *c)
{
    const Settings *settings = c->settings;
    return settings->folder && !(settings->check & CHECK_EXTERNAL) &&
           !settings_is_in_folder(settings, c->url->text);
}

static bool is_kept_requisite(const Case *c)
{
    return settings_keep_requisites(c->settings) && c->row->flags & URL_REQUISITE;
}

/* Other requisites get a HEAD first, and URL_NO_HEAD if that shows a stylesheet. */
static bool is_to_be_downloaded(const Case *c)
{
    return is_kept_requisite(c) ||
           (c->row->flags & URL_REQUISITE &&
            (c->row->flags & URL_NO_HEAD || resource_seems_to_name_others(c->url)));
}

static bool is_to_be_probed(const Case *c)
{
    if ((c->in_scope && is_followed(c)) || is_kept_offline(c))
        return false;
    return is_kept_requisite(c) ||
           (c->settings->check & CHECK_ASSETS && c->row->flags & URL_ASSET) ||
           (c->settings->check & CHECK_EXTERNAL && is_outside_link(c));
}

static bool is_too_long(const Case *c)
{
    return c->url->text.length > MAX_URL_LENGTH;
}

static bool is_outside(const Case *c)
{
    return !c->in_scope && !c->probe;
}

static bool is_excluded(const Case *c)
{
    const Settings *settings = c->settings;
    if (settings_first_match(settings->excludes, c->url->text))
        return true;
    return settings->includes->len > 0 && !is_seed(c) && !c->probe &&
           !settings_first_match(settings->includes, c->url->text);
}

static bool sends_credentials(const Case *c)
{
    const Crawl *crawl = c->crawl;
    g_autofree char *cookies =
        cookie_jar_choose(crawl->setup.cookies, c->url, COOKIE_NEEDED, crawl->now).header;
    return cookies || command_line_seeds_trust(crawl->seeds, c->host->name, c->url);
}

/* Which hazards make this URL unsafe. Where the user's credentials are not sent, a link can act
 * only by a token of its own, as /unsubscribe?token=x does, or by naming an action. The same narrow
 * test holds for a seed's redirects: they may pass a sign-on service and end in an administration
 * area, since that is the page the user asked for. */
static unsigned hazards_that_count(const Case *c)
{
    const bool is_logged_in = c->in_scope || sends_credentials(c);
    return is_logged_in && !is_seed(c) ? HAZARD_ANY : HAZARD_ACTION | HAZARD_TOKEN;
}

static bool is_named_by_the_user(const Case *c)
{
    if (c->row->flags & URL_SITEMAP)
        return g_ptr_array_find_with_equal_func(c->settings->sitemaps, c->url->text.data,
                                                g_str_equal, NULL);
    return c->row->flags & URL_SEED;
}

static bool is_unsafe(const Case *c)
{
    if (!c->crawl->has_secrets || is_named_by_the_user(c))
        return false;
    unsigned hazards = unsafe_hazards(c->url) & hazards_that_count(c);
    hazards |= c->row->flags & URL_UNSAFE ? HAZARD_ACTION : 0;
    const GPtrArray *includes = c->settings->includes;
    for (guint i = 0; i < includes->len && hazards; i++)
        if (g_regex_match(includes->pdata[i], c->url->text.data, 0, NULL))
            hazards &= ~unsafe_accepted_by(g_regex_get_pattern(includes->pdata[i]), c->url);
    return hazards != 0;
}

static bool is_unwanted(const Case *c)
{
    return !is_followed(c) && !c->probe;
}

static bool is_resource(const Case *c)
{
    return is_unwanted(c) && c->row->flags & URL_ASSET;
}

static bool is_past_the_last_redirect(const Case *c)
{
    return is_unwanted(c) && c->row->hops > MAX_REDIRECTS;
}

static bool is_too_deep(const Case *c)
{
    return !c->probe && c->row->depth > c->settings->max_depth;
}

/* Even a budget of one page is not used up by a seed's redirects. */
static bool is_over_budget(const Case *c)
{
    if (is_seed(c) && c->row->hops > 0)
        return false;
    return !c->probe && !(c->row->flags & URL_DUE) &&
           (rules_are_out_of_budget(c->crawl) || c->host->pages >= c->settings->max_pages_per_host);
}

static bool is_elsewhere(const Case *c)
{
    return extensions_say_elsewhere(c->crawl, c->host, c->row);
}

static bool is_nested_too_deep(const Case *c)
{
    return c->row->hops > MAX_SITEMAP_NESTING;
}

static bool is_one_more_empty_sitemap(const Case *c)
{
    return c->row->hops > 1 && c->host->empty_sitemaps >= MAX_EMPTY_SITEMAPS;
}

/* The first that applies gives the reason. */
typedef struct {
    bool (*applies)(const Case *c);
    Reason reason;
} Rule;

static const Rule page_rules[] = {
    {is_outside, REASON_SCOPE},
    {is_too_long, REASON_LONG_URL},
    {is_excluded, REASON_EXCLUDE},
    {is_unsafe, REASON_UNSAFE},
    {is_past_the_last_redirect, REASON_REDIRECTS},
    {is_resource, REASON_RESOURCE},
    {is_unwanted, REASON_NOFOLLOW},
    {is_too_deep, REASON_DEPTH},
    {is_elsewhere, REASON_ELSEWHERE},
    {is_over_budget, REASON_BUDGET},
    {0},
};

/* A sitemap may lie on any host; its entries answer to the scope. */
static const Rule sitemap_rules[] = {
    {is_kept_offline, REASON_SCOPE},
    {is_too_long, REASON_LONG_URL},
    {is_unsafe, REASON_UNSAFE},
    {is_nested_too_deep, REASON_DEPTH},
    {is_one_more_empty_sitemap, REASON_TRAP},
    {is_elsewhere, REASON_ELSEWHERE},
    {is_over_budget, REASON_BUDGET},
    {0},
};

static Verdict apply(const Rule *rules, const Case *c)
{
    for (const Rule *rule = rules; rule->applies; rule++)
        if (rule->applies(c))
            return (Verdict){.refusal = rule->reason};
    return (Verdict){.probe = c->probe, .download = c->probe && is_to_be_downloaded(c)};
}

Verdict rules_judge(Crawl *crawl, Host *host, const Url *url, const UrlRow *row)
{
    Case c = {.crawl = crawl, .settings = crawl->settings, .host = host, .url = url, .row = row};
    const bool sitemap = row->flags & URL_SITEMAP;
    if (!sitemap) {
        c.in_scope = is_seed(&c) || crawl_is_in_scope(crawl, host, url);
        c.probe = is_to_be_probed(&c);
    }
    const Verdict verdict = apply(sitemap ? sitemap_rules : page_rules, &c);
    if (!verdict.refusal || c.probe || !is_kept_requisite(&c))
        return verdict;
    /* In <a href=big.jpg><img src=big.jpg></a>, the link may lie beyond --max-depth, and the
     * archive needs the image all the same. */
    c.probe = true;
    return apply(page_rules, &c);
}

bool rules_are_out_of_budget(const Crawl *crawl)
{
    return crawl->totals.pages >= crawl->settings->max_pages || extensions_are_out_of_budget(crawl);
}
