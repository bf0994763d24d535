#include "graph/walk.h"

#include "graph/array.h"

#include <string.h>

/* Sending along an edge costs about this many times as much as collecting along one. */
#define SEND_COST 5
#define BATCH 256

Walk walk_new(const Graph *graph)
{
    const uint32_t count = graph->node_count;
    return (Walk){
        .graph = graph,
        /* One more, because lists are written a place ahead. */
        .reached = ARRAY_NEW(Node, count + 1),
        .arrivals = ARRAY_NEW(Node, count + 1),
        .sources = ARRAY_NEW(uint64_t, count),
        .arriving = ARRAY_NEW(uint64_t, count),
        .seen = ARRAY_NEW(uint64_t, count),
    };
}

void walk_clear(Walk *walk)
{
    g_free(walk->reached);
    g_free(walk->arrivals);
    g_free(walk->sources);
    g_free(walk->arriving);
    g_free(walk->seen);
}

void walk_start(Walk *walk, const Node *sources, uint32_t count)
{
    memset(walk->seen, 0, walk->graph->node_count * sizeof *walk->seen);
    walk->steps += walk->graph->node_count / 4;
    walk->distance = 0;
    walk->everyone = 0;
    walk->reached_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t bit = UINT64_C(1) << i;
        walk->reached[i] = sources[i];
        walk->sources[sources[i]] = walk->seen[sources[i]] = bit;
        walk->everyone |= bit;
    }
}

typedef struct {
    uint64_t sources;
    Node target;
} Message;

/* Adds to the `count` arrivals, and returns their new number. */
static uint32_t deliver(const Walk *walk, const Message *message, const Message *end,
                        uint32_t count)
{
    for (; message != end; message++) {
        const Node target = message->target;
        const uint64_t fresh = message->sources & ~walk->seen[target];
        walk->arrivals[count] = target;
        count += (fresh != 0) & (walk->arriving[target] == 0);
        walk->arriving[target] |= fresh;
        walk->seen[target] |= fresh;
    }
    return count;
}

/* For a small frontier: each of its nodes tells its targets. Returns the number of arrivals.
 * Messages wait in a batch, so that their targets can be fetched from memory side by side. */
static uint32_t send(const Walk *walk)
{
    const Adjacency *out = &walk->graph->out;
    Message batch[BATCH];
    Message *end = batch;
    uint32_t count = 0;
    for (uint32_t i = 0; i < walk->reached_count; i++) {
        const uint64_t sources = walk->sources[walk->reached[i]];
        ADJACENCY_EACH (target, out, walk->reached[i]) {
            __builtin_prefetch(&walk->seen[*target]);
            __builtin_prefetch(&walk->arriving[*target]);
            *end++ = (Message){sources, *target};
            if (end == batch + BATCH) {
                count = deliver(walk, batch, end, count);
                end = batch;
            }
        }
    }
    return deliver(walk, batch, end, count);
}

/* For a large one: each node that still lacks a source asks those that link to it. */
static uint32_t collect(const Walk *walk)
{
    uint32_t count = 0;
    for (Node node = 0; node < walk->graph->node_count; node++) {
        const uint64_t seen = walk->seen[node];
        if (seen == walk->everyone)
            continue;
        uint64_t sources = 0;
        ADJACENCY_EACH (source, &walk->graph->in, node)
            sources |= walk->sources[*source];
        walk->arrivals[count] = node;
        count += (sources & ~seen) != 0;
        walk->arriving[node] = sources & ~seen;
        walk->seen[node] = sources | seen;
    }
    return count;
}

bool walk_advance(Walk *walk)
{
    uint64_t send_steps = 0;
    for (uint32_t i = 0; i < walk->reached_count; i++) {
        send_steps += (adjacency_degree(&walk->graph->out, walk->reached[i]) + 1ULL) * SEND_COST;
        __builtin_prefetch(adjacency_begin(&walk->graph->out, walk->reached[i]));
    }
    const uint64_t collect_steps = (uint64_t)walk->graph->edge_count + walk->graph->node_count;
    const uint32_t count = send_steps < collect_steps ? send(walk) : collect(walk);
    walk->steps += MIN(send_steps, collect_steps);

    uint64_t *spent = walk->sources;
    Node *left = walk->reached;
    for (uint32_t i = 0; i < walk->reached_count; i++)
        spent[left[i]] = 0;
    walk->sources = walk->arriving;
    walk->arriving = spent;
    walk->reached = walk->arrivals;
    walk->arrivals = left;
    walk->reached_count = count;
    walk->distance++;
    return count > 0;
}
