#include "store/graph/graph_load.h"

#include "base/log.h"
#include "graph/array.h"

/* The lists of the nodes of `order`, in that order: that of order[i] is list i. */
static Adjacency read_lists(Db *db, GraphSource *source, const Node *order, uint32_t count)
{
    uint32_t *start = ARRAY_NEW(uint32_t, count + 1);
    GArray *targets = g_array_sized_new(FALSE, FALSE, sizeof(Node), 1);
    for (uint32_t i = 0; i < count; i++) {
        log_count(i, count);
        const GraphEdges edges = graph_source_edges(source, order[i]);
        if (edges.count <= GRAPH_MAX_EDGES - targets->len)
            g_array_append_vals(targets, edges.targets, edges.count);
        else
            db_fail(db, "the graph has more than the 2,147,483,647 edges that can be analysed");
        start[i + 1] = targets->len;
    }
    return (Adjacency){start, (Node *)(void *)g_array_free(targets, FALSE)};
}

static Adjacency read_links(Db *db, GraphSource *source, uint32_t count)
{
    g_autofree Node *order = graph_source_stored_order(source);
    g_auto(Adjacency) read = read_lists(db, source, order, count);
    Adjacency links = adjacency_new(count, read.start[count]);
    for (uint32_t i = 0; i < count; i++)
        links.start[order[i] + 1] += adjacency_degree(&read, i);
    adjacency_set_starts(&links, count);
    for (uint32_t i = 0; i < count; i++)
        ADJACENCY_EACH (target, &read, i)
            adjacency_append(&links, order[i], *target);
    return links;
}

Graph *graph_load(Db *db, GraphSource *source)
{
    const uint32_t count = graph_source_node_count(source);
    log_step("reading the links of nodes");
    Adjacency links = read_links(db, source, count);
    return graph_new(count, &links);
}

typedef struct {
    Usec time;
    uint32_t row; /* among equal times, the one found first is first */
    Node node;
} Fetch;

static int compare_fetches(const void *first, const void *second)
{
    const Fetch *a = first;
    const Fetch *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

uint32_t *graph_load_positions(const GraphSource *source)
{
    const uint32_t count = graph_source_node_count(source);
    g_autofree Usec *times = graph_source_fetch_times(source);
    g_autofree Fetch *fetches = ARRAY_NEW(Fetch, count);
    for (Node node = 0; node < count; node++)
        fetches[node] = (Fetch){times[node], graph_source_row(source, node), node};
    qsort(fetches, count, sizeof *fetches, compare_fetches);

    uint32_t *positions = ARRAY_NEW(uint32_t, count);
    for (uint32_t position = 0; position < count; position++)
        positions[fetches[position].node] =
            fetches[position].time == USEC_NEVER ? NODE_NONE : position;
    return positions;
}
