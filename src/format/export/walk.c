#include "format/export/walk.h"

#include "base/log.h"
#include "format/value.h"

GraphWalk *walk_open(Db *db, const GraphOptions *options, bool with_scores)
{
    GraphWalk *walk = g_new0(GraphWalk, 1);
    walk->db = db;
    walk->source = graph_source_open(db, options);
    walk->attributes = node_attributes_open(db, walk->source, options->level, with_scores);
    walk->level = options->level;
    walk->options = graph_options_text(options);
    walk->node_count = graph_source_node_count(walk->source);
    walk->scratch = g_string_new(NULL);
    return walk;
}

void walk_free(GraphWalk *walk)
{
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
    return node < walk->node_count && !output_failed(output) && db_check(walk->db, NULL);
}

bool walk_next_node(GraphWalk *walk, const Output *output, NodeCursor *node)
{
    if (!may_visit(walk, output, node->next, "writing nodes"))
        return false;
    node->id = node->next++;
    node->name = graph_source_name_in_turn(walk->source, node->id);
    return true;
}

bool walk_next_edge(GraphWalk *walk, const Output *output, EdgeCursor *edge)
{
    edge->first = edge->rest.count == 0;
    while (edge->rest.count == 0) {
        if (!may_visit(walk, output, edge->next_source, "writing the edges of nodes"))
            return false;
        edge->source = edge->next_source++;
        edge->rest = graph_source_edges(walk->source, edge->source);
    }
    edge->target = *edge->rest.targets++;
    edge->weight = *edge->rest.weights++;
    edge->rest.count--;
    walk->edges_seen++;
    return true;
}

void walk_write_value(GraphWalk *walk, Output *output, DbValue value, Escape escape)
{
    value_append(g_string_truncate(walk->scratch, 0), &value, escape);
    output_write(output, span_of_string(walk->scratch));
}
