#include "graph/series.h"

#include "base/log.h"
#include "graph/array.h"

/* Each node's number in the graph of the first `crawled` pages, or NODE_NONE. */
static Node *number_nodes(const Graph *graph, const SeriesOptions *options, uint32_t crawled,
                          uint32_t *count)
{
    Node *numbers = ARRAY_NEW(Node, graph->node_count);
    for (Node node = 0; node < graph->node_count; node++) {
        bool present = options->positions[node] < crawled;
        if (!present && options->with_frontier)
            ADJACENCY_EACH (source, &graph->in, node)
                present |= options->positions[*source] < crawled;
        numbers[node] = present ? (*count)++ : NODE_NONE;
    }
    return numbers;
}

static Graph *graph_after(const Graph *graph, const SeriesOptions *options, uint32_t crawled)
{
    uint32_t count = 0;
    g_autofree Node *numbers = number_nodes(graph, options, crawled, &count);
    Adjacency links = adjacency_new(count, graph->edge_count);
    uint32_t length = 0;
    for (Node node = 0; node < graph->node_count; node++) {
        if (options->positions[node] < crawled)
            ADJACENCY_EACH (target, &graph->out, node)
                if (numbers[*target] != NODE_NONE)
                    links.nodes[length++] = numbers[*target];
        if (numbers[node] != NODE_NONE)
            links.start[numbers[node] + 1] = length;
    }
    return graph_new(count, &links);
}

static void measure_progress(SeriesPoint *point, const Graph *graph, const SeriesOptions *options,
                             uint32_t crawled_before)
{
    uint32_t edges = 0;
    uint32_t known = 0;
    for (Node node = 0; node < graph->node_count; node++) {
        const uint32_t position = options->positions[node];
        if (position >= point->crawled)
            continue;
        point->pagerank_share += options->pagerank[node];
        if (position < crawled_before)
            continue;
        edges += adjacency_degree(&graph->out, node);
        ADJACENCY_EACH (target, &graph->out, node)
            known += options->positions[*target] < position;
    }
    point->known_share = (double)known / MAX(edges, 1);
}

GArray *series_of(const Graph *graph, const SeriesOptions *options)
{
    uint32_t pages = 0;
    for (Node node = 0; node < graph->node_count; node++)
        pages += options->positions[node] != NODE_NONE;
    const uint32_t points = MIN(options->points, pages);
    AnalysisOptions each = {.effort = options->effort};
    each.effort.steps /= MAX(points / 2, 1); /* on average a point has half the graph */

    GArray *series = g_array_new(FALSE, FALSE, sizeof(SeriesPoint));
    for (uint32_t i = 1, crawled_before = 0; i <= points; i++) {
        g_autofree char *place = g_strdup_printf("point %u of %u: ", i, points);
        log_set_part(place);
        SeriesPoint point = {.crawled = (uint32_t)((uint64_t)pages * i / points)};
        g_autoptr(Graph) part = graph_after(graph, options, point.crawled);
        point.shape = shape_of(part, &each);
        shape_clear(&point.shape);
        measure_progress(&point, graph, options, crawled_before);
        g_array_append_val(series, point);
        crawled_before = point.crawled;
        log_set_part(NULL);
    }
    return series;
}
