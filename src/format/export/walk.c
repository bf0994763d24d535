#include "format/export/walk.h"

#include "base/log.h"
#include "format/value.h"

#define WRITING_NODES "writing nodes"

GraphWalk *walk_open(Db *db, const GraphOptions *options, bool with_scores)
{
    GraphWalk *walk = g_new0(GraphWalk, 1);
    walk->db = db;
    walk->source = graph_source_open(db, options);
    walk->attributes = node_attributes_open(db, walk->source, options->level, with_scores);
    while (node_attributes_list(walk->attributes)[walk->attribute_count].name)
        walk->attribute_count++;
    walk->level = options->level;
    walk->options = graph_options_text(options);
    walk->node_count = graph_source_node_count(walk->source);
    walk->scratch = g_string_new(NULL);
    return walk;
}

void walk_free(GraphWalk *walk)
{
    g_clear_pointer(&walk->attribute_spill, spill_file_free);
    g_clear_pointer(&walk->edge_spill, spill_file_free);
    node_attributes_free(walk->attributes);
    graph_source_free(walk->source);
    g_free(walk->options);
    g_string_free(walk->scratch, TRUE);
    g_free(walk);
}

static bool may_visit(const GraphWalk *walk, const Output *output, uint32_t node, const char *step)
{
    if (node == 0)
        log_step(step);
    log_count(node, walk->node_count);
    return node < walk->node_count && !output_failed(output) && !db_has_failed(walk->db);
}

bool walk_next_node(GraphWalk *walk, const Output *output, NodeCursor *node)
{
    if (!may_visit(walk, output, node->next, WRITING_NODES))
        return false;
    node->id = node->next++;
    node->name = graph_source_name_in_order(walk->source, node->id);
    return true;
}

typedef struct {
    uint32_t target;
    uint32_t weight;
} SpilledEdge;

static void spill_edges(GraphWalk *walk, SpillFile *spill, uint32_t node)
{
    const GraphEdges edges = graph_source_edges(walk->source, node);
    g_string_set_size(walk->scratch, edges.count * sizeof(SpilledEdge));
    for (uint32_t i = 0; i < edges.count; i++) {
        const SpilledEdge edge = {edges.targets[i], edges.weights[i]};
        memcpy(walk->scratch->str + i * sizeof edge, &edge, sizeof edge);
    }
    spill_file_put(spill, graph_source_row(walk->source, node), span_of_string(walk->scratch));
    walk->edge_count += edges.count;
}

static void spill_attributes(GraphWalk *walk, SpillFile *spill, uint32_t node)
{
    spill_file_put_values(spill, graph_source_row(walk->source, node),
                          node_attributes_read(walk->attributes, node), walk->attribute_count);
}

static SpillFile *fill_spill(GraphWalk *walk,
                             void (*spill_node)(GraphWalk *, SpillFile *, uint32_t node))
{
    SpillFile *spill = spill_file_new(walk->db);
    g_autofree uint32_t *order = graph_source_stored_order(walk->source);
    for (uint32_t i = 0; i < walk->node_count && !db_has_failed(walk->db); i++) {
        log_count(i, walk->node_count);
        spill_node(walk, spill, order[i]);
    }
    return spill;
}

uint64_t walk_edge_count(GraphWalk *walk)
{
    if (!walk->edge_spill) {
        log_step("reading the links of nodes");
        walk->edge_spill = fill_spill(walk, spill_edges);
    }
    return walk->edge_count;
}

const DbValue *walk_attributes(GraphWalk *walk, uint32_t node)
{
    if (!walk->attribute_spill) {
        log_step("reading the attributes of nodes");
        walk->attribute_spill = fill_spill(walk, spill_attributes);
        log_step(WRITING_NODES);
    }
    spill_file_get_values(walk->attribute_spill, graph_source_row(walk->source, node), walk->values,
                          walk->attribute_count);
    return walk->values;
}

bool walk_next_edge(GraphWalk *walk, const Output *output, EdgeCursor *edge)
{
    edge->first = edge->rest.length == 0;
    while (edge->rest.length == 0) {
        if (walk_edge_count(walk) == 0 ||
            !may_visit(walk, output, edge->next_source, "writing the edges of nodes"))
            return false;
        edge->source = edge->next_source++;
        edge->rest = spill_file_get(walk->edge_spill, graph_source_row(walk->source, edge->source));
    }
    SpilledEdge next;
    memcpy(&next, edge->rest.data, sizeof next);
    edge->rest = span_slice(edge->rest, sizeof next, edge->rest.length);
    edge->target = next.target;
    edge->weight = next.weight;
    return true;
}

void walk_write_value(GraphWalk *walk, Output *output, DbValue value, Escape escape)
{
    value_append(g_string_truncate(walk->scratch, 0), &value, escape);
    output_write(output, span_of_string(walk->scratch));
}
