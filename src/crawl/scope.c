#include "crawl/scope.h"

#include "base/log.h"
#include "crawl/admit.h"
#include "crawl/cluster/hooks.h"
#include "crawl/sites.h"
#include "store/hosts.h"
#include "store/scope_rules.h"

enum {
    MAX_MOVES_REPORTED = 10
};

#define WWW "www."

static ScopeRule rule_for(const Site *site, const Url *url)
{
    const bool has_www = g_str_has_prefix(site->name, WWW) && site->domain != site->name;
    return (ScopeRule){
        .domain = site->domain,
        .site = site->name + (has_www ? strlen(WWW) : 0),
        .port = url->port == (url->https ? 443 : 80) ? 0 : url->port,
    };
}

/* The same question, as --scope asks it. */
static ScopeRule widened(const Crawl *crawl, ScopeRule question)
{
    if (crawl->settings->scope == SCOPE_DOMAIN)
        question.site = NULL;
    return question;
}

/* A prefix ends with a slash, or at the end of a segment. Every one that could match starts what
 * the path shares with the rule that sorts last before it, so few rules are looked at. */
static bool has_matching_prefix(Crawl *crawl, ScopeRule question, Span path)
{
    for (question.prefix = path; question.prefix.length > 0;) {
        g_autofree char *rule = scope_rules_last_prefix(crawl->db, &question);
        if (!rule)
            return false;
        size_t shared = 0;
        while (shared < question.prefix.length && rule[shared] == path.data[shared])
            shared++;
        const bool starts_path = shared > 0 && rule[shared] == '\0';
        if (starts_path &&
            (shared == path.length || path.data[shared - 1] == '/' || path.data[shared] == '/'))
            return true;
        question.prefix.length = shared - starts_path;
    }
    return false;
}

bool scope_contains(Crawl *crawl, Site *site, const Url *url)
{
    const ScopeMode mode = crawl->settings->scope;
    SiteScope *memory = &site->scope;
    if (mode == SCOPE_ANY || (memory->known && !memory->has_rules))
        return mode == SCOPE_ANY;
    const ScopeRule exact = rule_for(site, url);
    if (memory->has_whole_port && memory->whole_port == exact.port)
        return true;

    const ScopeRule wide = widened(crawl, exact);
    if (!memory->known)
        *memory = (SiteScope){.known = true, .has_rules = scope_rules_any(crawl->db, &wide)};
    if (!memory->has_rules)
        return false;
    if (mode == SCOPE_PREFIX || !scope_rules_any_whole(crawl->db, &wide))
        return has_matching_prefix(crawl, exact, url->path);
    memory->has_whole_port = true;
    memory->whole_port = exact.port;
    return true;
}

/* Looks again at the host's URLs that go on with `rest`. */
static void release_host(Crawl *crawl, const char *name, const char *rest)
{
    Site *site = sites_find(crawl, name);
    if (!site)
        return;
    site->scope = (SiteScope){0};
    if (site->is_new)
        return;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    for (int https = 0; https <= 1; https++) {
        g_autofree char *prefix = g_strconcat(https ? "https://" : "http://", name, rest, NULL);
        urls_list_outside(crawl->urls, span_of(prefix), ids);
    }
    for (guint i = 0; i < ids->len; i++)
        admit_again(crawl, g_array_index(ids, UrlId, i));
}

static void release_domain(Crawl *crawl, const char *domain)
{
    g_autoptr(GPtrArray) names = hosts_list_in_domain(crawl->db, domain);
    for (guint i = 0; i < names->len; i++) {
        release_host(crawl, names->pdata[i], "/");
        release_host(crawl, names->pdata[i], ":");
    }
}

static void release_site(Crawl *crawl, const ScopeRule *rule, Span prefix)
{
    g_autofree char *with_www = g_strconcat(WWW, rule->site, NULL);
    g_autofree char *rest =
        rule->port ? g_strdup_printf(":%u%.*s", rule->port, SPAN_ARGS(prefix)) : span_dup(prefix);
    release_host(crawl, rule->site, rest);
    release_host(crawl, with_www, rest);
}

void scope_add_rule(Crawl *crawl, const ScopeRule *rule)
{
    const ScopeMode mode = crawl->settings->scope;
    const ScopeRule wide = widened(crawl, *rule);
    const bool covered =
        mode == SCOPE_ANY || (mode != SCOPE_PREFIX && scope_rules_any_whole(crawl->db, &wide));
    if (!scope_rules_add(crawl->db, rule))
        return;
    if (crawl->node)
        cluster_tell_scope(crawl, rule);
    if (covered)
        return;
    if (mode == SCOPE_PREFIX || rule->prefix_only)
        release_site(crawl, rule, rule->prefix);
    else if (mode == SCOPE_DOMAIN)
        release_domain(crawl, rule->domain);
    else
        release_site(crawl, rule, SPAN("/"));
}

static Span folder_of(Span path)
{
    while (path.length > 1 && path.data[path.length - 1] != '/')
        path.length--;
    return path;
}

static bool has_any(Span name, const char *const *parts,
                    gboolean (*test)(const char *, const char *))
{
    g_autofree char *lower = g_ascii_strdown(name.data, (gssize)name.length);
    for (; *parts; parts++)
        if (test(lower, *parts))
            return true;
    return false;
}

/* "/index.html" and "/docs/intro.html" name their folders, while "/docs", "/jo.doe" and
 * "/profile.php" name themselves. */
static Span named_place(Span path)
{
    static const char *const indexes[] = {"index.", "default.", "home.", NULL};
    static const char *const documents[] = {".html", ".htm", ".xhtml", ".shtml", NULL};
    const Span folder = folder_of(path);
    const Span name = span_slice(path, folder.length, path.length);
    const bool is_in_folder = has_any(name, indexes, g_str_has_prefix) ||
                              (folder.length > 1 && has_any(name, documents, g_str_has_suffix));
    return is_in_folder ? folder : path;
}

/* "/docs/intro" and "/page.php" are taken for pages of their folders, but "/docs" not for one of
 * the whole site. */
static Span seed_prefix(Span path)
{
    const Span folder = folder_of(path);
    return folder.length > 1 || memchr(path.data, '.', path.length) ? folder : path;
}

void scope_add_seed(Crawl *crawl, const Url *seed)
{
    ScopeRule rule = rule_for(sites_get(crawl, seed->host), seed);
    rule.prefix = seed_prefix(seed->path);
    scope_add_rule(crawl, &rule);
}

void scope_follow_redirect(Crawl *crawl, const Url *source, const Url *target)
{
    Site *site = sites_get(crawl, target->host);
    ScopeRule rule = rule_for(site, target);
    const Span place = named_place(target->path);
    const bool is_ours = scope_rules_any_whole(crawl->db, &(ScopeRule){.domain = rule.domain});
    /* A profile page on a large site must not bring in the whole site. */
    rule.prefix_only = !is_ours && place.length > 1;
    rule.prefix = rule.prefix_only ? place : seed_prefix(target->path);
    /* A seed that goes deeper into its own prefix adds nothing. */
    if (rule.prefix_only && scope_contains(crawl, site, target))
        return;
    scope_add_rule(crawl, &rule);
    if (!span_equal(source->host, target->host) && crawl->moves_reported++ < MAX_MOVES_REPORTED)
        log_info("%s redirects to %s; the scope follows it%s", source->text.data, target->text.data,
                 rule.prefix_only ? ", for that prefix only" : "");
}
