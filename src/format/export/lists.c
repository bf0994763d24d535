#include "format/export/lists.h"

void list_attributes(GraphWalk *walk, RowWriter *rows, uint32_t node)
{
    const DbValue *value = walk_attributes(walk, node);
    for (const Attribute *entry = node_attributes_list(walk->attributes); entry->name; entry++)
        rows_cell(rows, *value++);
}

void list_nodes(GraphWalk *walk, Output *output, const RowSyntax *syntax, int first_id)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add_many(names, "id", "label", NULL);
    for (const Attribute *entry = node_attributes_list(walk->attributes); entry->name; entry++)
        g_strv_builder_add(names, entry->name);
    g_auto(GStrv) columns = g_strv_builder_end(names);

    g_autoptr(RowWriter) rows = rows_start(output, syntax, (const char *const *)columns);
    for (NodeCursor node = {0}; walk_next_node(walk, output, &node);) {
        rows_cell(rows, first_id == NODES_BY_LABEL ? DB_SPAN(node.name)
                                                   : DB_INT((int64_t)node.id + first_id));
        rows_cell(rows, DB_SPAN(node.name));
        list_attributes(walk, rows, node.id);
    }
}

void list_pairs(GraphWalk *walk, Output *output)
{
    for (EdgeCursor edge = {0}; walk_next_edge(walk, output, &edge);) {
        output_integer(output, edge.source);
        output_char(output, '\t');
        output_integer(output, edge.target);
        output_char(output, '\n');
    }
}
