/* Nodes are renumbered by degree, and each keeps only its higher neighbours. That leaves hubs with
 * short lists, and finds each triangle once, from its lowest corner. */
#include "graph/clustering.h"

#include "base/log.h"
#include "graph/array.h"

#define PREFETCH_DISTANCE 8
#define CLASSES 128
#define BLOCK 8
#define MAX_WAITING_HITS 1024

typedef struct {
    uint32_t count;
    Adjacency higher;
    uint32_t *degrees;
    uint32_t *triangles; /* at most one for each edge of the graph */
    uint8_t *marks;      /* all 0 between uses */
    Node *hits;          /* the highest corners of triangles found, not yet added to `triangles` */
} Ranked;

/* A coarse measure of the node's degree: four classes for each doubling. */
static uint32_t class_of(const Graph *graph, Node node)
{
    const uint32_t degree =
        adjacency_degree(&graph->in, node) + adjacency_degree(&graph->out, node);
    const uint32_t shift = g_bit_storage(degree | 4) - 3;
    return 4 * shift + (degree >> shift);
}

/* Sorts the nodes by class of degree, since an exact order would gain nothing. Within a class they
 * keep their order, which keeps a host's pages together in memory. */
static Node *order_by_degree(const Graph *graph)
{
    g_auto(Adjacency) classes = adjacency_new(CLASSES, graph->node_count);
    for (Node node = 0; node < graph->node_count; node++)
        classes.start[class_of(graph, node) + 1]++;
    adjacency_set_starts(&classes, CLASSES);
    for (Node node = 0; node < graph->node_count; node++)
        adjacency_append(&classes, class_of(graph, node), node);
    return g_steal_pointer(&classes.nodes);
}

/* Appends the ranks of the node's higher neighbours at `end`, and returns the new end. To avoid a
 * branch it also writes one entry beyond that. */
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
        log_count(rank, ranked->count);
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

/* Writes the marked entries of a list from `hits` on, and returns how many there are. It reads and
 * writes whole blocks, past the end, since a branch for each entry would cost more than it saves.
 */
static uint32_t collect_marked(const Node *list, uint32_t length, const uint8_t *marks, Node *hits)
{
    uint32_t found = 0;
    for (uint32_t first = 0; first < length; first += BLOCK) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < BLOCK; i++) {
            const Node node = list[first + i];
            hits[found] = node;
            found += marks[node] & (first + i < length);
        }
    }
    return found;
}

static void credit_hits(const Ranked *ranked, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ranked->triangles[ranked->hits[i]]++;
}

static void count_triangles_above(const Ranked *ranked, Node low)
{
    const Adjacency *higher = &ranked->higher;
    uint32_t waiting = 0;
    uint32_t total = 0;
    ADJACENCY_EACH (middle, higher, low)
        ranked->marks[*middle] = 1;
    ADJACENCY_EACH (middle, higher, low) {
        __builtin_prefetch(&higher->start[middle[2 * PREFETCH_DISTANCE]]);
        __builtin_prefetch(adjacency_begin(higher, middle[PREFETCH_DISTANCE]));
        const uint32_t found =
            collect_marked(adjacency_begin(higher, *middle), adjacency_degree(higher, *middle),
                           ranked->marks, ranked->hits + waiting);
        ranked->triangles[*middle] += found;
        total += found;
        waiting += found;
        if (waiting > MAX_WAITING_HITS) {
            credit_hits(ranked, waiting);
            waiting = 0;
        }
    }
    credit_hits(ranked, waiting);
    ranked->triangles[low] += total;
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
    g_autofree Node *hits = g_new(Node, count + MAX_WAITING_HITS + 1);
    const Ranked ranked = {count, higher, degrees, triangles, marks, hits};
    log_step("finding neighbours");
    keep_higher_neighbours(graph, &ranked);
    log_step("counting triangles");
    for (Node rank = 0; rank < count; rank++) {
        log_count(rank, count);
        count_triangles_above(&ranked, rank);
    }
    return sum_up(&ranked);
}
