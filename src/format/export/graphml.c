/* GraphML, for igraph, NetworkX, Cytoscape and yEd. */
#include "format/export/format.h"
#include "format/value.h"

static void write_key(Output *output, const char *owner, Attribute attribute)
{
    static const char *const types[] = {[ATTRIBUTE_TEXT] = "string",
                                        [ATTRIBUTE_INT] = "int",
                                        [ATTRIBUTE_LONG] = "long",
                                        [ATTRIBUTE_REAL] = "double"};
    output_printf(output, "<key id=\"%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n",
                  attribute.name, owner, attribute.name, types[attribute.type]);
}

static void write_head(const GraphWalk *walk, Output *output)
{
    output_text(output, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                        "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    write_key(output, "node", (Attribute){"label", ATTRIBUTE_TEXT});
    for (const Attribute *entry = node_attributes_list(walk->attributes); entry->name; entry++)
        write_key(output, "node", *entry);
    write_key(output, "edge", (Attribute){"weight", ATTRIBUTE_INT});
    output_printf(output, "<graph edgedefault=\"directed\">\n<desc>evcrawl export %s</desc>\n",
                  walk->options);
}

static void write_data(GraphWalk *walk, Output *output, const char *key, DbValue value)
{
    if (value_is_missing(&value))
        return;
    output_text(output, "<data key=\"");
    output_text(output, key);
    output_text(output, "\">");
    walk_write_value(walk, output, value, escape_xml);
    output_text(output, "</data>");
}

static void write_node(GraphWalk *walk, Output *output, const NodeCursor *node)
{
    output_text(output, "<node id=\"n");
    output_integer(output, node->id);
    output_text(output, "\">");
    write_data(walk, output, "label", DB_SPAN(node->name));
    const DbValue *value = walk_attributes(walk, node->id);
    for (const Attribute *entry = node_attributes_list(walk->attributes); entry->name; entry++)
        write_data(walk, output, entry->name, *value++);
    output_text(output, "</node>\n");
}

static void write_edge(Output *output, const EdgeCursor *edge)
{
    output_text(output, "<edge source=\"n");
    output_integer(output, edge->source);
    output_text(output, "\" target=\"n");
    output_integer(output, edge->target);
    output_text(output, "\"><data key=\"weight\">");
    output_integer(output, edge->weight);
    output_text(output, "</data></edge>\n");
}

static void write_graph(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    write_head(walk, output);
    for (NodeCursor node = {0}; walk_next_node(walk, output, &node);)
        write_node(walk, output, &node);
    for (EdgeCursor edge = {0}; walk_next_edge(walk, output, &edge);)
        write_edge(output, &edge);
    output_text(output, "</graph>\n</graphml>\n");
}

const ExportFormat export_graphml = {
    .name = "graphml",
    .extensions = {".graphml"},
    .write_graph = write_graph,
};
