/* The DOT language of Graphviz. */
#include "format/export/format.h"
#include "format/value.h"

static void write_attribute(GraphWalk *walk, Output *output, const char *name, DbValue value)
{
    if (value_is_missing(&value))
        return;
    /* DOT's numerals have no exponent, so a real number goes in as a string. */
    const char *quote = value.type == SQLITE_FLOAT ? "\"" : "";
    output_text(output, ", ");
    output_text(output, name);
    output_char(output, '=');
    output_text(output, quote);
    walk_write_value(walk, output, value, escape_dot);
    output_text(output, quote);
}

static void write_node(GraphWalk *walk, Output *output, const NodeCursor *node)
{
    output_text(output, "  ");
    output_integer(output, node->id);
    output_text(output, " [label=");
    walk_write_value(walk, output, DB_SPAN(node->name), escape_dot);
    const DbValue *value = walk_attributes(walk, node->id);
    for (const Attribute *entry = node_attributes_list(walk->attributes); entry->name; entry++)
        write_attribute(walk, output, entry->name, *value++);
    output_text(output, "];\n");
}

static void write_edge(Output *output, const EdgeCursor *edge)
{
    output_text(output, "  ");
    output_integer(output, edge->source);
    output_text(output, " -> ");
    output_integer(output, edge->target);
    output_text(output, " [weight=");
    output_integer(output, edge->weight);
    output_text(output, "];\n");
}

static void write_graph(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    output_printf(output, "digraph evcrawl {\n  // evcrawl export %s\n", walk->options);
    for (NodeCursor node = {0}; walk_next_node(walk, output, &node);)
        write_node(walk, output, &node);
    for (EdgeCursor edge = {0}; walk_next_edge(walk, output, &edge);)
        write_edge(output, &edge);
    output_text(output, "}\n");
}

const ExportFormat export_dot = {
    .name = "dot",
    .extensions = {".dot", ".gv"},
    .write_graph = write_graph,
};
