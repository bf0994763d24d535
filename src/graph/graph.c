#include "graph/graph.h"

#include "base/log.h"
#include "graph/array.h"

#define LONG_LIST 32

Adjacency adjacency_new(uint32_t node_count, uint32_t entry_count)
{
    return (Adjacency){ARRAY_NEW(uint32_t, node_count + 1), ARRAY_NEW(Node, entry_count)};
}

void adjacency_clear(Adjacency *lists)
{
    g_free(lists->start);
    g_free(lists->nodes);
    *lists = (Adjacency){0};
}

void adjacency_set_starts(Adjacency *lists, uint32_t node_count)
{
    uint32_t total = 0;
    for (Node node = 0; node < node_count; node++) {
        const uint32_t length = lists->start[node + 1];
        lists->start[node + 1] = total;
        total += length;
    }
}

Node *adjacency_even_order(const Adjacency *lists, uint32_t node_count)
{
    Node *order = ARRAY_NEW(Node, node_count);
    for (Node first = 0; first < node_count; first += ADJACENCY_WINDOW) {
        const Node end = MIN(first + ADJACENCY_WINDOW, node_count);
        uint32_t start[LONG_LIST + 2] = {0};
        Adjacency by_length = {start, order + first};
        for (Node node = first; node < end; node++)
            start[MIN(adjacency_degree(lists, node), LONG_LIST) + 1]++;
        adjacency_set_starts(&by_length, LONG_LIST + 1);
        for (Node node = first; node < end; node++)
            adjacency_append(&by_length, MIN(adjacency_degree(lists, node), LONG_LIST), node);
    }
    return order;
}

/* Since nodes are visited in order, the new lists come out ascending. */
static Adjacency reversed(const Adjacency *lists, uint32_t node_count)
{
    const uint32_t entry_count = lists->start[node_count];
    Adjacency result = adjacency_new(node_count, entry_count);
    for (uint32_t i = 0; i < entry_count; i++)
        result.start[lists->nodes[i] + 1]++;
    adjacency_set_starts(&result, node_count);
    for (Node node = 0; node < node_count; node++) {
        log_count(node, node_count);
        ADJACENCY_EACH (other, lists, node)
            adjacency_append(&result, *other, node);
    }
    return result;
}

static void drop_repeats_and_loops(Adjacency *ascending, uint32_t node_count)
{
    uint32_t kept = 0;
    uint32_t next = 0;
    for (Node node = 0; node < node_count; node++) {
        Node previous = NODE_NONE;
        for (const uint32_t end = ascending->start[node + 1]; next < end; next++) {
            const Node other = ascending->nodes[next];
            ascending->nodes[kept] = other;
            kept += other != previous && other != node;
            previous = other;
        }
        ascending->start[node + 1] = kept;
    }
}

Graph *graph_new(uint32_t node_count, Adjacency *links)
{
    log_step("sorting the edges");
    Graph *graph = g_new0(Graph, 1);
    graph->node_count = node_count;
    graph->in = reversed(links, node_count);
    adjacency_clear(links);
    drop_repeats_and_loops(&graph->in, node_count);
    graph->out = reversed(&graph->in, node_count);
    graph->edge_count = graph->out.start[node_count];
    return graph;
}

void graph_free(Graph *graph)
{
    adjacency_clear(&graph->out);
    adjacency_clear(&graph->in);
    g_free(graph);
}
