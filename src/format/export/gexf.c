/* GEXF, Gephi's own format. Version 1.2, since NetworkX 2 cannot read 1.3 and Gephi reads both. */
#include "format/export/format.h"
#include "format/value.h"

static void write_head(const GraphWalk *walk, Output *output)
{
    static const char *const types[] = {[ATTRIBUTE_TEXT] = "string",
                                        [ATTRIBUTE_INT] = "integer",
                                        [ATTRIBUTE_LONG] = "long",
                                        [ATTRIBUTE_REAL] = "double"};
    output_printf(output,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<gexf xmlns=\"http://www.gexf.net/1.2draft\" version=\"1.2\">\n"
                  "<meta><creator>evcrawl</creator><description>%s</description></meta>\n"
                  "<graph defaultedgetype=\"directed\" mode=\"static\">\n"
                  "<attributes class=\"node\">\n",
                  walk->options);
    for (const Attribute *entry = node_attributes_list(walk->attributes); entry->name; entry++)
        output_printf(output, "<attribute id=\"%s\" title=\"%s\" type=\"%s\"/>\n", entry->name,
                      entry->name, types[entry->type]);
    output_text(output, "</attributes>\n");
}

static void write_node(GraphWalk *walk, Output *output, const NodeCursor *node)
{
    output_text(output, "<node id=\"");
    output_integer(output, node->id);
    output_text(output, "\" label=\"");
    walk_write_value(walk, output, DB_SPAN(node->name), escape_xml);
    output_text(output, "\"><attvalues>");
    const Attribute *list = node_attributes_list(walk->attributes);
    const DbValue *values = walk_attributes(walk, node->id);
    for (size_t i = 0; list[i].name; i++) {
        if (value_is_missing(&values[i]))
            continue;
        output_text(output, "<attvalue for=\"");
        output_text(output, list[i].name);
        output_text(output, "\" value=\"");
        walk_write_value(walk, output, values[i], escape_xml);
        output_text(output, "\"/>");
    }
    output_text(output, "</attvalues></node>\n");
}

static void write_edge(Output *output, const EdgeCursor *edge, int64_t id)
{
    output_text(output, "<edge id=\"");
    output_integer(output, id);
    output_text(output, "\" source=\"");
    output_integer(output, edge->source);
    output_text(output, "\" target=\"");
    output_integer(output, edge->target);
    output_text(output, "\" weight=\"");
    output_integer(output, edge->weight);
    output_text(output, "\"/>\n");
}

static void write_graph(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    write_head(walk, output);
    output_text(output, "<nodes>\n");
    for (NodeCursor node = {0}; walk_next_node(walk, output, &node);)
        write_node(walk, output, &node);
    output_text(output, "</nodes>\n<edges>\n");
    int64_t id = 0;
    for (EdgeCursor edge = {0}; walk_next_edge(walk, output, &edge);)
        write_edge(output, &edge, id++);
    output_text(output, "</edges>\n</graph>\n</gexf>\n");
}

const ExportFormat export_gexf = {
    .name = "gexf",
    .extensions = {".gexf"},
    .write_graph = write_graph,
};
