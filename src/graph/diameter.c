#include "graph/diameter.h"

#include "base/log.h"
#include "graph/array.h"

#include <string.h>

typedef struct {
    const Graph *graph;
    bool *seen;
    Node *queue;
} Search;

/* A breadth-first search from `*node` through unseen nodes. Sets `*node` to one of the farthest,
 * and returns its distance. Given `components`, it stays inside the node's component. */
static uint32_t go_far(const Search *search, const Adjacency *lists, const uint32_t *components,
                       Node *node)
{
    uint32_t length = 0;
    uint32_t distance = 0;
    search->queue[length++] = *node;
    search->seen[*node] = true;
    for (uint32_t next = 0, level_end = 1; next < length; next++) {
        log_count(next + 1, 0);
        if (next == level_end) {
            level_end = length;
            distance++;
        }
        ADJACENCY_EACH (other, lists, search->queue[next])
            if (!search->seen[*other] && (!components || components[*other] == components[*node])) {
                search->seen[*other] = true;
                search->queue[length++] = *other;
            }
    }
    *node = search->queue[length - 1];
    return distance;
}

static void forget(const Search *search)
{
    memset(search->seen, 0, search->graph->node_count * sizeof *search->seen);
}

/* A lower bound by a double sweep: backwards from `end` to the farthest node, then forwards from
 * there. */
static uint32_t find_long_path(const Search *search, Node end)
{
    forget(search);
    go_far(search, &search->graph->in, NULL, &end);
    forget(search);
    return go_far(search, &search->graph->out, NULL, &end);
}

static Adjacency list_members(const Components *strong, uint32_t node_count)
{
    Adjacency members = adjacency_new(strong->count, node_count);
    for (Node node = 0; node < node_count; node++)
        members.start[strong->of[node] + 1]++;
    adjacency_set_starts(&members, strong->count);
    for (Node node = 0; node < node_count; node++)
        adjacency_append(&members, strong->of[node], node);
    return members;
}

static Node best_linked(const Graph *graph, const Adjacency *members, uint32_t component)
{
    Node best = NODE_NONE;
    uint64_t most = 0;
    ADJACENCY_EACH (node, members, component) {
        const uint64_t ways =
            (uint64_t)adjacency_degree(&graph->in, *node) * adjacency_degree(&graph->out, *node);
        if (ways >= most) {
            most = ways;
            best = *node;
        }
    }
    return best;
}

/* An upper bound on distances inside one component. Any member can reach any other by way of one
 * chosen node, so the bound is that node's farthest distance in plus its farthest distance out. */
static uint32_t bound_crossing(const Search *search, const Components *strong,
                               const Adjacency *members, uint32_t component)
{
    const uint32_t size = adjacency_degree(members, component);
    if (size <= 2)
        return size - 1;
    Node ahead = best_linked(search->graph, members, component);
    Node behind = ahead;
    uint32_t bound = go_far(search, &search->graph->out, strong->of, &ahead);
    ADJACENCY_EACH (node, members, component)
        search->seen[*node] = false;
    bound += go_far(search, &search->graph->in, strong->of, &behind);
    return MIN(bound, size - 1);
}

/* An upper bound on the diameter. A shortest path crosses a chain of strong components, so it is no
 * longer than the largest sum of their bounds along any chain. */
static uint32_t bound_chains(const Search *search, const Components *strong)
{
    g_auto(Adjacency) members = list_members(strong, search->graph->node_count);
    g_autofree uint32_t *bounds = ARRAY_NEW(uint32_t, strong->count);
    uint32_t longest = 0;
    forget(search);
    for (uint32_t component = 0; component < strong->count; component++) {
        uint32_t beyond = 0;
        ADJACENCY_EACH (node, &members, component)
            ADJACENCY_EACH (target, &search->graph->out, *node)
                if (strong->of[*target] != component)
                    beyond = MAX(beyond, 1 + bounds[strong->of[*target]]);
        bounds[component] = beyond + bound_crossing(search, strong, &members, component);
        longest = MAX(longest, bounds[component]);
    }
    return longest;
}

Diameter diameter_of(const Graph *graph, const Components *strong, const Distances *distances)
{
    if (distances->exact)
        return (Diameter){distances->longest, distances->longest};
    log_step("bounding the diameter");
    g_autofree bool *seen = ARRAY_NEW(bool, graph->node_count);
    g_autofree Node *queue = ARRAY_NEW(Node, graph->node_count);
    const Search search = {graph, seen, queue};
    const uint32_t least = find_long_path(&search, distances->farthest);
    return (Diameter){least, bound_chains(&search, strong)};
}
