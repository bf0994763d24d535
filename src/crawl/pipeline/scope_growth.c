#include "crawl/pipeline/scope_growth.h"

#include "base/log.h"
#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "store/hosts.h"
#include "store/scope_rules.h"

enum {
    MAX_MOVES_REPORTED = 10
};

#define WWW "www."

/* Asks the rules again about the URLs that have `rest` after this host name, as ":8080/docs". */
static void release_host(Crawl *crawl, const char *name, const char *rest)
{
    Host *host = host_cache_find(crawl->hosts, name);
    if (!host)
        return;
    host->scope = (ScopeMemo){0};
    if (host->has_no_urls)
        return;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    for (int https = 0; https <= 1; https++) {
        g_autofree char *prefix = g_strconcat(https ? "https://" : "http://", name, rest, NULL);
        urls_list_outside(crawl->urls, span_of(prefix), ids);
    }
    for (guint i = 0; i < ids->len; i++)
        admit_reconsider(crawl, g_array_index(ids, UrlId, i));
}

static void release_domain(Crawl *crawl, const char *domain)
{
    g_autoptr(GPtrArray) names = hosts_list_in_domain(crawl->db, domain);
    for (guint i = 0; i < names->len; i++) {
        release_host(crawl, names->pdata[i], "/");
        release_host(crawl, names->pdata[i], ":");
    }
}

static void release_both_names(Crawl *crawl, const ScopeRule *rule, Span prefix)
{
    g_autofree char *with_www = g_strconcat(WWW, rule->site, NULL);
    g_autofree char *rest =
        rule->port ? g_strdup_printf(":%u%.*s", rule->port, SPAN_ARGS(prefix)) : span_dup(prefix);
    release_host(crawl, rule->site, rest);
    release_host(crawl, with_www, rest);
}

void scope_growth_add_rule(Crawl *crawl, const ScopeRule *rule)
{
    const ScopeMode mode = crawl->settings->scope;
    const bool covered = scope_covers(crawl->db, mode, rule);
    if (!scope_rules_add(crawl->db, rule))
        return;
    EXTENSIONS_TELL(crawl, scope_grew, rule);
    if (covered)
        return;
    if (mode == SCOPE_PREFIX || rule->prefix_only)
        release_both_names(crawl, rule, rule->prefix);
    else if (mode == SCOPE_DOMAIN)
        release_domain(crawl, rule->domain);
    else
        release_both_names(crawl, rule, SPAN("/"));
}

void scope_growth_add_seed(Crawl *crawl, const Url *seed)
{
    const Host *host = host_cache_get(crawl->hosts, seed->host);
    ScopeRule rule = scope_rule_for(host->name, host->domain, seed);
    rule.prefix = scope_prefix_of_seed(seed->path);
    scope_growth_add_rule(crawl, &rule);
}

void scope_growth_follow_redirect(Crawl *crawl, const Url *source, const Url *target)
{
    Host *host = host_cache_get(crawl->hosts, target->host);
    ScopeRule rule = scope_rule_for(host->name, host->domain, target);
    const Span place = scope_prefix_of_page(target->path);
    const bool is_ours = scope_rules_any_whole(crawl->db, &(ScopeRule){.domain = rule.domain});
    /* A profile page on a large site must not bring in the whole site. */
    rule.prefix_only = !is_ours && place.length > 1;
    rule.prefix = rule.prefix_only ? place : scope_prefix_of_seed(target->path);
    /* A seed that goes deeper into its own prefix adds nothing. */
    if (rule.prefix_only && crawl_is_in_scope(crawl, host, target))
        return;
    scope_growth_add_rule(crawl, &rule);
    if (!span_equal(source->host, target->host) && crawl->moves_reported++ < MAX_MOVES_REPORTED)
        log_info("%s redirects to %s; the scope follows it%s", source->text.data, target->text.data,
                 rule.prefix_only ? ", for that prefix only" : "");
}
