#include "graph/components.h"

#include "base/log.h"
#include "graph/array.h"

/* Tarjan's algorithm in Pearce's form, which keeps one number for each node: 0 before it is
 * visited; then the number of the earliest visit that it is known to reach; and finally CLOSED plus
 * its component. */
#define CLOSED (UINT32_C(1) << 31)

typedef struct {
    Node node;
    uint32_t next_edge;
    uint32_t visit;
} Frame;

typedef struct {
    const Adjacency *out;
    uint32_t *low;
    Frame *path;
    uint32_t path_length;
    Node *waiting; /* nodes that the search has left, but that are not yet in a component */
    uint32_t waiting_count;
    uint32_t visits;
    uint32_t components;
} Search;

static void enter(Search *search, Node node)
{
    log_count(search->visits, 0);
    search->low[node] = ++search->visits;
    search->path[search->path_length++] = (Frame){node, search->out->start[node], search->visits};
}

static void leave(Search *search)
{
    const Frame *frame = &search->path[--search->path_length];
    if (search->low[frame->node] < frame->visit) {
        search->waiting[search->waiting_count++] = frame->node;
        return;
    }
    const uint32_t closed = CLOSED + search->components++;
    search->low[frame->node] = closed;
    while (search->waiting_count > 0 &&
           search->low[search->waiting[search->waiting_count - 1]] >= frame->visit)
        search->low[search->waiting[--search->waiting_count]] = closed;
}

/* Follows the current node's edges up to the first unvisited target, and enters that. The same edge
 * is read again when the search comes back. */
static void advance(Search *search)
{
    Frame *frame = &search->path[search->path_length - 1];
    const Node *targets = search->out->nodes;
    const uint32_t end = search->out->start[frame->node + 1];
    uint32_t edge = frame->next_edge;
    uint32_t low = search->low[frame->node];
    for (; edge < end && search->low[targets[edge]] != 0; edge++)
        low = MIN(low, search->low[targets[edge]]);
    search->low[frame->node] = low;
    frame->next_edge = edge;
    if (edge < end)
        enter(search, targets[edge]);
    else
        leave(search);
}

static void find_largest(Components *components, uint32_t node_count)
{
    g_autofree uint32_t *sizes = ARRAY_NEW(uint32_t, components->count);
    for (Node node = 0; node < node_count; node++)
        sizes[components->of[node]]++;
    for (Node node = 0; node < node_count; node++)
        if (sizes[components->of[node]] > components->largest_size) {
            components->largest = components->of[node];
            components->largest_size = sizes[components->largest];
        }
}

Components components_strong(const Graph *graph)
{
    const uint32_t count = graph->node_count;
    log_step("finding strong components");
    g_autofree Frame *path = ARRAY_NEW(Frame, count);
    g_autofree Node *waiting = ARRAY_NEW(Node, count);
    Search search = {
        .out = &graph->out, .low = ARRAY_NEW(uint32_t, count), .path = path, .waiting = waiting};
    for (Node node = 0; node < count; node++) {
        if (search.low[node] == 0)
            enter(&search, node);
        while (search.path_length > 0)
            advance(&search);
    }
    for (Node node = 0; node < count; node++)
        search.low[node] -= CLOSED;

    Components components = {.of = search.low, .count = search.components};
    find_largest(&components, count);
    return components;
}

static uint32_t root_of(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

/* A parent is never greater than its child. */
static void unite(uint32_t *parents, uint32_t first, uint32_t second)
{
    first = root_of(parents, first);
    second = root_of(parents, second);
    parents[MAX(first, second)] = MIN(first, second);
}

/* Joins the strong components by union-find. The edges inside the largest one, which are usually
 * most edges, are never read. */
Components components_weak(const Graph *graph, const Components *strong)
{
    log_step("finding weak components");
    g_autofree uint32_t *parents = ARRAY_NEW(uint32_t, strong->count);
    for (uint32_t i = 0; i < strong->count; i++)
        parents[i] = i;
    for (Node node = 0; node < graph->node_count; node++) {
        log_count(node, graph->node_count);
        if (strong->of[node] == strong->largest)
            continue;
        ADJACENCY_EACH (target, &graph->out, node)
            unite(parents, strong->of[node], strong->of[*target]);
        ADJACENCY_EACH (source, &graph->in, node)
            if (strong->of[*source] == strong->largest) {
                unite(parents, strong->of[node], strong->largest);
                break;
            }
    }

    Components weak = {.of = ARRAY_NEW(uint32_t, graph->node_count)};
    uint32_t *numbers = parents;
    for (uint32_t i = 0; i < strong->count; i++)
        numbers[i] = parents[i] == i ? weak.count++ : numbers[parents[i]];
    for (Node node = 0; node < graph->node_count; node++)
        weak.of[node] = numbers[strong->of[node]];
    find_largest(&weak, graph->node_count);
    return weak;
}

void components_clear(Components *components)
{
    g_clear_pointer(&components->of, g_free);
}
