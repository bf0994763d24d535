/* Tells the logs all that the file knows: after Redis has lost notes that it had acknowledged, and
 * when a crawl that stood alone joins. No node fetches meanwhile. */
#include "crawl/cluster/node.h"

#include "crawl/sites.h"
#include "store/hosts.h"

enum {
    SLICE = 2000
};

void rebuild_begin(ClusterNode *node)
{
    node->record.rebuilding = true;
    node->rebuild_next = 1;
    g_free(node->rebuild_domain);
    node->rebuild_domain = g_strdup("");
}

typedef struct {
    Crawl *crawl;
    GString *domain;
    unsigned count;
} ScopeWalk;

/* A slice ends between two domains, so that the next can begin after one. */
static bool tell_rule(const ScopeRule *rule, void *user)
{
    ScopeWalk *walk = user;
    if (walk->count >= SLICE && !g_str_equal(walk->domain->str, rule->domain))
        return false;
    walk->count++;
    g_string_assign(walk->domain, rule->domain);
    cluster_tell_scope(walk->crawl, rule);
    return true;
}

static void tell_scope(Crawl *crawl)
{
    g_autofree char *after = g_steal_pointer(&crawl->node->rebuild_domain);
    g_autoptr(GString) domain = g_string_new(NULL);
    ScopeWalk walk = {.crawl = crawl, .domain = domain};
    cluster_each_scope_rule(crawl->db, after, tell_rule, &walk);
    if (walk.count >= SLICE)
        crawl->node->rebuild_domain = g_strdup(domain->str);
}

static void tell_hosts(Crawl *crawl, HostId first, HostId last)
{
    g_autoptr(GPtrArray) names = cluster_list_paced_hosts(crawl->db, first, last, crawl->now);
    for (guint i = 0; i < names->len; i++) {
        Site *site = sites_get(crawl, span_of(names->pdata[i]));
        site->told_crawl_delay = site->told_not_before = 0;
        cluster_tell_pace(crawl, site);
    }
}

static void tell_urls(Crawl *crawl, UrlId first, UrlId last)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (UrlId id = first; id <= last; id++) {
        UrlRow row;
        if (!urls_get(crawl->urls, id, &row, text))
            continue;
        g_autofree char *host = span_dup(url_view(span_of_string(text)).host);
        outbox_tell_row(crawl, cluster_partition_of(host), span_of_string(text), &row);
        crawl_changed(crawl);
    }
}

static void tell_rows(Crawl *crawl)
{
    const UrlId first = crawl->node->rebuild_next;
    const UrlId last = first + SLICE - 1;
    const UrlId last_url = urls_last_id(crawl->urls);
    tell_hosts(crawl, first, last);
    tell_urls(crawl, first, MIN(last, last_url));
    crawl->node->rebuild_next = last < MAX(last_url, hosts_count(crawl->db)) ? last + 1 : 0;
}

void rebuild_work(Crawl *crawl)
{
    ClusterNode *node = crawl->node;
    if (node->rebuild_domain)
        tell_scope(crawl);
    else if (node->rebuild_next)
        tell_rows(crawl);
    else if (outbox_is_empty(node))
        node->record.rebuilding = false;
}
