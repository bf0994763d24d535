#include "format/browser/host_map.h"

#include "format/browser/table.h"
#include "graph/analysis.h"
#include "store/graph/graph_load.h"

enum {
    MAX_HOSTS = 40
};

/* Chooses the hosts with the most neighbours, and among equals those with the most pages. Returns
 * how many it chose. */
static uint32_t choose_hosts(const Graph *graph, const GraphSource *source, Node *chosen)
{
    g_autofree double *merits = g_new(double, graph->node_count);
    for (Node node = 0; node < graph->node_count; node++) {
        const double pages = graph_source_pages(source, node);
        merits[node] = adjacency_degree(&graph->in, node) + adjacency_degree(&graph->out, node) +
                       pages / (pages + 1);
    }
    return analysis_best(merits, graph->node_count, chosen, MAX_HOSTS);
}

static json_t *edges_json(const Graph *graph, const Node *chosen, uint32_t count)
{
    json_t *edges = json_array();
    for (uint32_t from = 0; from < count; from++)
        ADJACENCY_EACH (target, &graph->out, chosen[from])
            for (uint32_t to = 0; to < count; to++)
                if (chosen[to] == *target)
                    json_array_append_new(edges, json_pack("[ii]", (int)from, (int)to));
    return edges;
}

json_t *host_map_json(Db *db)
{
    const GraphOptions options = {.level = LEVEL_HOST, .all_nodes = true};
    g_autoptr(GraphSource) source = graph_source_open(db, &options);
    g_autoptr(Graph) graph = graph_load(db, source);
    Node chosen[MAX_HOSTS];
    const uint32_t count = choose_hosts(graph, source, chosen);

    json_t *hosts = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(hosts,
                              json_pack("{so si si si}", "name",
                                        table_text(graph_source_name(source, chosen[i])), "pages",
                                        (int)graph_source_pages(source, chosen[i]), "linked_from",
                                        (int)adjacency_degree(&graph->in, chosen[i]), "links_to",
                                        (int)adjacency_degree(&graph->out, chosen[i])));
    return json_pack("{si so so}", "total", (int)graph->node_count, "hosts", hosts, "edges",
                     edges_json(graph, chosen, count));
}
