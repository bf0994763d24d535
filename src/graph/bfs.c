#include "graph/bfs.h"

#include "graph/array.h"

#include <string.h>

/* Pushing along an edge costs about this many times as much as pulling along one. */
#define PUSH_COST 5
#define BATCH 256

Bfs bfs_new(const Graph *graph)
{
    const uint32_t count = graph->node_count;
    return (Bfs){
        .graph = graph,
        /* One spare entry: to avoid a branch, a node is written before it is known to count. */
        .reached = ARRAY_NEW(Node, count + 1),
        .arrivals = ARRAY_NEW(Node, count + 1),
        .sources = ARRAY_NEW(uint64_t, count),
        .arriving = ARRAY_NEW(uint64_t, count),
        .seen = ARRAY_NEW(uint64_t, count),
    };
}

void bfs_clear(Bfs *bfs)
{
    g_free(bfs->reached);
    g_free(bfs->arrivals);
    g_free(bfs->sources);
    g_free(bfs->arriving);
    g_free(bfs->seen);
}

void bfs_start(Bfs *bfs, const Node *sources, uint32_t count)
{
    memset(bfs->seen, 0, bfs->graph->node_count * sizeof *bfs->seen);
    bfs->steps += bfs->graph->node_count / 4;
    bfs->distance = 0;
    bfs->everyone = 0;
    bfs->reached_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t bit = UINT64_C(1) << i;
        bfs->reached[i] = sources[i];
        bfs->sources[sources[i]] = bfs->seen[sources[i]] = bit;
        bfs->everyone |= bit;
    }
}

typedef struct {
    uint64_t sources;
    Node target;
} Message;

/* Adds to the `count` arrivals, and returns their new number. */
static uint32_t deliver(const Bfs *bfs, const Message *message, const Message *end, uint32_t count)
{
    for (; message != end; message++) {
        const Node target = message->target;
        const uint64_t fresh = message->sources & ~bfs->seen[target];
        bfs->arrivals[count] = target;
        count += (fresh != 0) & (bfs->arriving[target] == 0);
        bfs->arriving[target] |= fresh;
        bfs->seen[target] |= fresh;
    }
    return count;
}

/* The top-down step, for a small frontier: each of its nodes pushes its sources to its targets.
 * Returns how many nodes were newly reached. Messages are batched, so that their targets can be
 * prefetched together. */
static uint32_t push(const Bfs *bfs)
{
    const Adjacency *out = &bfs->graph->out;
    Message batch[BATCH];
    Message *end = batch;
    uint32_t count = 0;
    for (uint32_t i = 0; i < bfs->reached_count; i++) {
        const uint64_t sources = bfs->sources[bfs->reached[i]];
        ADJACENCY_EACH (target, out, bfs->reached[i]) {
            __builtin_prefetch(&bfs->seen[*target]);
            __builtin_prefetch(&bfs->arriving[*target]);
            *end++ = (Message){sources, *target};
            if (end == batch + BATCH) {
                count = deliver(bfs, batch, end, count);
                end = batch;
            }
        }
    }
    return deliver(bfs, batch, end, count);
}

/* The bottom-up step, for a large frontier: each node that some source has not reached yet pulls
 * from the nodes that link to it. */
static uint32_t pull(const Bfs *bfs)
{
    uint32_t count = 0;
    for (Node node = 0; node < bfs->graph->node_count; node++) {
        const uint64_t seen = bfs->seen[node];
        if (seen == bfs->everyone)
            continue;
        uint64_t sources = 0;
        ADJACENCY_EACH (source, &bfs->graph->in, node)
            sources |= bfs->sources[*source];
        bfs->arrivals[count] = node;
        count += (sources & ~seen) != 0;
        bfs->arriving[node] = sources & ~seen;
        bfs->seen[node] = sources | seen;
    }
    return count;
}

bool bfs_advance(Bfs *bfs)
{
    uint64_t push_steps = 0;
    for (uint32_t i = 0; i < bfs->reached_count; i++) {
        push_steps += (adjacency_degree(&bfs->graph->out, bfs->reached[i]) + 1ULL) * PUSH_COST;
        __builtin_prefetch(adjacency_begin(&bfs->graph->out, bfs->reached[i]));
    }
    const uint64_t pull_steps = (uint64_t)bfs->graph->edge_count + bfs->graph->node_count;
    const uint32_t count = push_steps < pull_steps ? push(bfs) : pull(bfs);
    bfs->steps += MIN(push_steps, pull_steps);

    uint64_t *spent = bfs->sources;
    Node *left = bfs->reached;
    for (uint32_t i = 0; i < bfs->reached_count; i++)
        spent[left[i]] = 0;
    bfs->sources = bfs->arriving;
    bfs->arriving = spent;
    bfs->reached = bfs->arrivals;
    bfs->arrivals = left;
    bfs->reached_count = count;
    bfs->distance++;
    return count > 0;
}
