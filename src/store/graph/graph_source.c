#include "store/graph/graph_source.h"

#include "base/log.h"
#include "base/sort.h"
#include "store/graph/graph_nodes.h"
#include "store/url_index.h"

struct GraphSource {
    Db *db;
    GraphNodes *nodes;

    uint32_t *tally; /* by node; all zero between calls */
    GArray *links;
    GArray *targets;
    GArray *weights;
    GString *name;
    DbRows *urls;       /* in order, for graph_source_name_in_order(); or NULL */
    uint32_t next_node; /* the lowest node that this query has not passed yet */
};

char *graph_options_text(const GraphOptions *options)
{
    static const char *const levels[] = {"page", "host", "domain"};
    return g_strdup_printf("--level %s --nodes %s%s%s", levels[options->level],
                           options->all_nodes ? "all" : "fetched",
                           options->content_only ? " --region content" : "",
                           options->with_nofollow ? " --with-nofollow" : "");
}

GraphSource *graph_source_open(Db *db, const GraphOptions *options)
{
    GraphSource *source = g_new0(GraphSource, 1);
    source->db = db;
    source->links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    source->targets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    source->weights = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    source->name = g_string_new(NULL);

    log_step("finding the nodes");
    source->nodes = graph_nodes_find(db, options);
    source->tally = g_new0(uint32_t, source->nodes->rows->len + 1);
    return source;
}

void graph_source_free(GraphSource *source)
{
    db_rows_end(source->urls);
    graph_nodes_free(source->nodes);
    g_free(source->tally);
    g_array_unref(source->links);
    g_array_unref(source->targets);
    g_array_unref(source->weights);
    g_string_free(source->name, TRUE);
    g_free(source);
}

uint32_t graph_source_node_count(const GraphSource *source)
{
    return source->nodes->rows->len;
}

uint32_t graph_source_row(const GraphSource *source, uint32_t node)
{
    return g_array_index(source->nodes->rows, uint32_t, node);
}

uint32_t *graph_source_stored_order(const GraphSource *source)
{
    const uint32_t count = source->nodes->rows->len;
    uint32_t row_limit = 0;
    for (uint32_t node = 0; node < count; node++)
        row_limit = MAX(row_limit, graph_source_row(source, node) + 1);
    g_autofree uint32_t *node_plus_one = g_new0(uint32_t, row_limit + 1);
    for (uint32_t node = 0; node < count; node++)
        node_plus_one[graph_source_row(source, node)] = node + 1;

    uint32_t *order = g_new0(uint32_t, count + 1);
    uint32_t filled = 0;
    for (uint32_t row = 0; row < row_limit; row++)
        if (node_plus_one[row] > 0)
            order[filled++] = node_plus_one[row] - 1;
    if (filled < count)
        db_fail_as_damaged(source->db, "an index lists a row twice");
    return order;
}

uint32_t graph_source_pages(const GraphSource *source, uint32_t node)
{
    if (source->nodes->first_page)
        return source->nodes->first_page[node + 1] - source->nodes->first_page[node];
    return source->nodes->marks[graph_source_row(source, node)] & MARK_PAGE ? 1 : 0;
}

Span graph_source_name(GraphSource *source, uint32_t node)
{
    g_autoptr(DbRows) rows = db_query(source->db, source->nodes->name_sql,
                                      DB_ARGS(DB_INT(graph_source_row(source, node))));
    const Span name = db_next(source->db, rows) ? db_text(rows, 0) : SPAN("");
    g_string_append_len(g_string_truncate(source->name, 0), name.data, (gssize)name.length);
    return span_of_string(source->name);
}

Span graph_source_name_in_order(GraphSource *source, uint32_t node)
{
    if (source->nodes->options.level != LEVEL_PAGE)
        return graph_source_name(source, node);
    if (!source->urls || node < source->next_node) {
        db_rows_end(source->urls);
        source->urls = url_index_query_sorted(source->db, "SELECT id, url FROM sorted");
    }
    source->next_node = node + 1;
    while (db_next(source->db, source->urls))
        if (db_int(source->urls, 0) == graph_source_row(source, node))
            return db_text(source->urls, 1);
    return SPAN("");
}

HostId *graph_source_hosts(const GraphSource *source)
{
    if (source->nodes->options.level != LEVEL_PAGE)
        return g_memdup2(source->nodes->rows->data, source->nodes->rows->len * sizeof(HostId));
    HostId *hosts = g_new0(HostId, source->nodes->rows->len);
    g_autoptr(DbRows) rows = db_query(source->db, "SELECT id, host FROM url", DB_NO_ARGS);
    while (db_next(source->db, rows)) {
        const UrlId id = graph_nodes_url_column(source->nodes, rows, 0);
        if (graph_nodes_has_url(source->nodes, id) && source->nodes->reaches[id] != NO_NODE)
            hosts[source->nodes->reaches[id]] = (HostId)db_int(rows, 1);
    }
    return hosts;
}

Usec *graph_source_fetch_times(const GraphSource *source)
{
    Usec *times = g_new(Usec, source->nodes->rows->len);
    for (uint32_t node = 0; node < source->nodes->rows->len; node++)
        times[node] = USEC_NEVER;
    g_autoptr(DbRows) rows =
        db_query(source->db, "SELECT id, fetched_at FROM response", DB_NO_ARGS);
    while (db_next(source->db, rows)) {
        const UrlId id = graph_nodes_url_column(source->nodes, rows, 0);
        if (graph_nodes_has_page(source->nodes, id))
            times[source->nodes->reaches[id]] =
                MIN(times[source->nodes->reaches[id]], db_int(rows, 1));
    }
    return times;
}

static void tally_page(GraphSource *source, uint32_t node, UrlId page)
{
    link_list_read(source->db, page, source->links);
    guint count = source->targets->len;
    g_array_set_size(source->targets, count + source->links->len);
    for (guint i = 0; i < source->links->len; i++) {
        const StoredLink *link = &g_array_index(source->links, StoredLink, i);
        const uint32_t target = graph_nodes_link_counts(source->nodes, link)
                                    ? source->nodes->reaches[link->target]
                                    : NO_NODE;
        if (target == NO_NODE || target == node)
            continue;
        if (source->tally[target] == 0)
            g_array_index(source->targets, uint32_t, count++) = target;
        source->tally[target] += source->tally[target] < UINT32_MAX;
    }
    g_array_set_size(source->targets, count);
}

/* Lists the node's targets, unordered, and leaves their weights in the tally. */
static void tally_node(GraphSource *source, uint32_t node)
{
    g_array_set_size(source->targets, 0);
    for (uint32_t i = 0; i < graph_source_pages(source, node); i++)
        tally_page(source, node,
                   source->nodes->first_page
                       ? source->nodes->pages[source->nodes->first_page[node] + i]
                       : graph_source_row(source, node));
}

GraphEdges graph_source_edges(GraphSource *source, uint32_t node)
{
    tally_node(source, node);
    const uint32_t count = source->targets->len;
    uint32_t *targets = (uint32_t *)(void *)source->targets->data;
    uint32_t *weights = (uint32_t *)(void *)g_array_set_size(source->weights, count)->data;
    sort_numbers(targets, count, weights);
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = source->tally[targets[i]];
        source->tally[targets[i]] = 0;
    }
    return (GraphEdges){targets, weights, count};
}
