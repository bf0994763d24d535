/* Tells the logs all that the file knows: after Redis has lost notes that it had acknowledged, and
 * when a crawl that stood alone joins. No node fetches meanwhile. */
#include "crawl/cluster/node.h"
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
    ClusterNode *node;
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
    outbox_tell_scope(walk->node, rule);
    return true;
}

static void tell_scope(ClusterNode *node)
{
    g_autofree char *after = g_steal_pointer(&node->rebuild_domain);
    g_autoptr(GString) domain = g_string_new(NULL);
    ScopeWalk walk = {.node = node, .domain = domain};
    cluster_each_scope_rule(node->crawl->db, after, tell_rule, &walk);
    if (walk.count >= SLICE)
        node->rebuild_domain = g_strdup(domain->str);
}

static void tell_hosts(ClusterNode *node, HostId first, HostId last)
{
    g_autoptr(GPtrArray) names =
        cluster_list_paced_hosts(node->crawl->db, first, last, node->crawl->now);
    for (guint i = 0; i < names->len; i++) {
        outbox_add_pace(node, host_cache_get(node->crawl->hosts, span_of(names->pdata[i])));
    }
}

static void tell_urls(ClusterNode *node, UrlId first, UrlId last)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (UrlId id = first; id <= last; id++) {
        UrlRow row;
        if (!urls_get(node->crawl->urls, id, &row, text))
            continue;
        g_autofree char *host = span_dup(url_view(span_of_string(text)).host);
        outbox_tell_row(node, cluster_partition_of(host), span_of_string(text), &row);
        crawl_changed(node->crawl);
    }
}

static void tell_rows(ClusterNode *node)
{
    const UrlId first = node->rebuild_next;
    const UrlId last = first + SLICE - 1;
    const UrlId last_url = urls_last_id(node->crawl->urls);
    tell_hosts(node, first, last);
    tell_urls(node, first, MIN(last, last_url));
    node->rebuild_next = last < MAX(last_url, hosts_count(node->crawl->db)) ? last + 1 : 0;
}

void rebuild_work(ClusterNode *node)
{
    if (node->rebuild_domain)
        tell_scope(node);
    else if (node->rebuild_next)
        tell_rows(node);
    else if (outbox_is_empty(node))
        node->record.rebuilding = false;
}
