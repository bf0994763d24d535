#include "graph/block_rank.h"

#include "base/log.h"
#include "graph/array.h"
#include "graph/pagerank.h"

#include <math.h>

Blocks blocks_new(const uint32_t *keys, uint32_t node_count)
{
    uint32_t greatest = 0;
    for (Node node = 0; node < node_count; node++)
        greatest = MAX(greatest, keys[node]);
    g_autofree uint32_t *block_plus_one = ARRAY_NEW(uint32_t, (size_t)greatest + 1);
    Blocks blocks = {.of = ARRAY_NEW(uint32_t, node_count)};
    for (Node node = 0; node < node_count; node++) {
        if (block_plus_one[keys[node]] == 0)
            block_plus_one[keys[node]] = ++blocks.count;
        blocks.of[node] = block_plus_one[keys[node]] - 1;
    }
    return blocks;
}

void blocks_clear(Blocks *blocks)
{
    g_clear_pointer(&blocks->of, g_free);
}

/* Each node's PageRank within its own block. With the edges between blocks removed, a single
 * PageRank run ranks all blocks at once; each block's ranks are then scaled to add up to 1. */
static double *local_ranks(const Graph *graph, const Blocks *blocks)
{
    g_auto(Adjacency) inner = adjacency_new(graph->node_count, graph->edge_count);
    g_autofree uint32_t *outdegrees = ARRAY_NEW(uint32_t, graph->node_count);
    uint32_t kept = 0;
    for (Node node = 0; node < graph->node_count; node++) {
        ADJACENCY_EACH (source, &graph->in, node)
            if (blocks->of[*source] == blocks->of[node]) {
                inner.nodes[kept++] = *source;
                outdegrees[*source]++;
            }
        inner.start[node + 1] = kept;
    }

    double *ranks = pagerank_solve(graph->node_count, &inner, outdegrees);
    g_autofree double *totals = ARRAY_NEW(double, blocks->count);
    for (Node node = 0; node < graph->node_count; node++)
        totals[blocks->of[node]] += ranks[node];
    for (Node node = 0; node < graph->node_count; node++)
        ranks[node] /= totals[blocks->of[node]];
    return ranks;
}

/* The weighted graph of blocks, with damping applied. It is not built, since it can be as large as
 * the graph: `entering` has, for each block, the source of every edge that comes from another. */
typedef struct {
    Adjacency entering;
    double *carried; /* by node: the weight of each of its edges */
    double *kept;    /* by block: the weight of its loop */
} BlockGraph;

static void block_graph_clear(BlockGraph *joined)
{
    adjacency_clear(&joined->entering);
    g_free(joined->carried);
    g_free(joined->kept);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockGraph, block_graph_clear)

static BlockGraph join_blocks(const Graph *graph, const Blocks *blocks, const double *local)
{
    BlockGraph joined = {adjacency_new(blocks->count, graph->edge_count),
                         ARRAY_NEW(double, graph->node_count), ARRAY_NEW(double, blocks->count)};
    for (Node node = 0; node < graph->node_count; node++) {
        const uint32_t degree = adjacency_degree(&graph->out, node);
        joined.carried[node] = PAGERANK_DAMPING * local[node] / MAX(degree, 1);
        ADJACENCY_EACH (target, &graph->out, node)
            if (blocks->of[*target] == blocks->of[node])
                joined.kept[blocks->of[node]] += joined.carried[node];
            else
                joined.entering.start[blocks->of[*target] + 1]++;
    }
    adjacency_set_starts(&joined.entering, blocks->count);
    for (Node node = 0; node < graph->node_count; node++)
        ADJACENCY_EACH (target, &graph->out, node)
            if (blocks->of[*target] != blocks->of[node])
                adjacency_append(&joined.entering, blocks->of[*target], node);
    return joined;
}

/* Solves rank = 1 + inflow by iteration, and scales the result to add up to 1, which gives
 * PageRank. */
static double *rank_blocks(const BlockGraph *joined, const Blocks *blocks)
{
    double *ranks = ARRAY_NEW(double, blocks->count);
    double total = 0;
    double change = 0;
    do {
        log_tick();
        total = 0;
        change = 0;
        for (uint32_t block = 0; block < blocks->count; block++) {
            double rank = 1;
            ADJACENCY_EACH (source, &joined->entering, block)
                rank += joined->carried[*source] * ranks[blocks->of[*source]];
            rank /= 1 - joined->kept[block];
            change += fabs(rank - ranks[block]);
            total += rank;
            ranks[block] = rank;
        }
    } while (change > total * PAGERANK_TOLERANCE * (1 - PAGERANK_DAMPING));

    for (uint32_t block = 0; block < blocks->count; block++)
        ranks[block] /= total;
    return ranks;
}

double *block_rank_of(const Graph *graph, const Blocks *blocks)
{
    log_step("ranking by host blocks");
    double *ranks = local_ranks(graph, blocks);
    g_auto(BlockGraph) joined = join_blocks(graph, blocks, ranks);
    g_autofree double *block_ranks = rank_blocks(&joined, blocks);
    for (Node node = 0; node < graph->node_count; node++)
        ranks[node] *= block_ranks[blocks->of[node]];
    return ranks;
}
