/* Nodes are renumbered by degree, and each keeps only its higher neighbours. That leaves hubs with
 * short lists, and finds each triangle once, from its lowest corner. */
#include "graph/clustering.h"

#include "base/log.h"
#include "graph/array.h"

#define PREFETCH_DISTANCE 8
#define PROGRESS_INTERVAL 4096

typedef struct {
    uint32_t count;
    Adjacency higher;
    uint32_t *degrees;
    uint32_t *triangles; /* at most one for each edge of the graph */
    uint8_t *marks;      /* all 0 between uses */
} Ranked;

static uint32_t both_degrees(const Graph *graph, Node node)
{
    return adjacency_degree(&graph->in, node) + adjacency_degree(&graph->out, node);
}

/* Only the order's rough shape matters, so degrees count by their logarithm. Nodes of one class
 * stay in order, which keeps the pages of a site together in memory. */
static Node *order_by_degree(const Graph *graph)
{
    enum {
        CLASSES = 33
    };
    g_auto(Adjacency) classes = adjacency_new(CLASSES, graph->node_count);
    for (Node node = 0; node < graph->node_count; node++)
        classes.start[g_bit_storage(both_degrees(graph, node)) + 1]++;
    adjacency_make_room(&classes, CLASSES);
    for (Node node = 0; node < graph->node_count; node++)
        adjacency_append(&classes, g_bit_storage(both_degrees(graph, node)), node);
    return g_steal_pointer(&classes.nodes);
}

/* Writes at `end`, and one place beyond what it keeps. Returns the new end. */
static Node *append_higher(Node *end, const Adjacency *lists, Node node, const Node *ranks)
{
    const Node rank = ranks[node];
    ADJACENCY_EACH (other, lists, node) {
        *end = ranks[*other];
        end += *end > rank;
    }
    return end;
}

static Node *drop_repeats(Node *begin, const Node *end, uint8_t *marks)
{
    Node *kept = begin;
    for (const Node *next = begin; next != end; next++) {
        const Node rank = *next;
        *kept = rank;
        kept += !marks[rank];
        marks[rank] = 1;
    }
    for (const Node *next = begin; next != kept; next++)
        marks[*next] = 0;
    return kept;
}

static void keep_higher_neighbours(const Graph *graph, const Ranked *ranked)
{
    g_autofree Node *order = order_by_degree(graph);
    g_autofree Node *ranks = ARRAY_NEW(Node, ranked->count);
    for (Node rank = 0; rank < ranked->count; rank++)
        ranks[order[rank]] = rank;

    Node *end = ranked->higher.nodes;
    for (Node rank = 0; rank < ranked->count; rank++) {
        Node *begin = end;
        end = append_higher(end, &graph->out, order[rank], ranks);
        end = append_higher(end, &graph->in, order[rank], ranks);
        end = drop_repeats(begin, end, ranked->marks);
        ranked->higher.start[rank + 1] = (uint32_t)(end - ranked->higher.nodes);
        ranked->degrees[rank] = (uint32_t)(end - begin);
    }
    for (const Node *next = ranked->higher.nodes; next != end; next++)
        ranked->degrees[*next]++;
}

static void count_triangles_above(const Ranked *ranked, Node low)
{
    const Adjacency *higher = &ranked->higher;
    const uint8_t *marks = ranked->marks;
    uint32_t *triangles = ranked->triangles;
    ADJACENCY_EACH (middle, higher, low)
        ranked->marks[*middle] = 1;
    ADJACENCY_EACH (middle, higher, low) {
        __builtin_prefetch(&higher->start[middle[2 * PREFETCH_DISTANCE]]);
        __builtin_prefetch(adjacency_begin(higher, middle[PREFETCH_DISTANCE]));
        uint32_t found = 0;
        ADJACENCY_EACH (high, higher, *middle)
            found += marks[*high];
        if (found == 0)
            continue;
        ADJACENCY_EACH (high, higher, *middle)
            triangles[*high] += marks[*high];
        triangles[*middle] += found;
        triangles[low] += found;
    }
    ADJACENCY_EACH (middle, higher, low)
        ranked->marks[*middle] = 0;
}

static Clustering sum_up(const Ranked *ranked)
{
    uint64_t corners = 0;
    uint64_t paths = 0;
    double shares = 0;
    for (Node rank = 0; rank < ranked->count; rank++) {
        const uint64_t degree = ranked->degrees[rank];
        const uint64_t pairs = degree * (degree - 1) / 2;
        corners += ranked->triangles[rank];
        paths += pairs;
        shares += ranked->triangles[rank] / (double)MAX(pairs, 1);
    }
    const double possible = ranked->count * (ranked->count - 1.0) / 2;
    return (Clustering){
        .triangles = corners / 3,
        .global = (double)corners / (double)MAX(paths, 1),
        .mean = shares / MAX(ranked->count, 1),
        .random = ranked->higher.start[ranked->count] / MAX(possible, 1),
    };
}

Clustering clustering_of(const Graph *graph)
{
    const uint32_t count = graph->node_count;
    g_auto(Adjacency) higher = adjacency_new(count, graph->edge_count + 2 * PREFETCH_DISTANCE);
    g_autofree uint32_t *degrees = ARRAY_NEW(uint32_t, count);
    g_autofree uint32_t *triangles = ARRAY_NEW(uint32_t, count);
    g_autofree uint8_t *marks = ARRAY_NEW(uint8_t, count);
    const Ranked ranked = {count, higher, degrees, triangles, marks};
    keep_higher_neighbours(graph, &ranked);
    for (Node rank = 0; rank < count; rank++) {
        if (rank % PROGRESS_INTERVAL == 0)
            log_progress("clustering: %u of %u nodes", rank, count);
        count_triangles_above(&ranked, rank);
    }
    return sum_up(&ranked);
}
