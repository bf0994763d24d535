/* The two CSV files of `neo4j-admin database import`. They feed a database, not a spreadsheet, so
 * their text is exact. */
#include "format/export/format.h"
#include "format/export/lists.h"

static const RowSyntax exact_csv = {',', escape_csv};

static void write_graph(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    output_text(output, ":START_ID,:END_ID,:TYPE,weight:int\n");
    for (EdgeCursor edge = {0}; walk_next_edge(walk, output, &edge);) {
        output_integer(output, edge.source);
        output_char(output, ',');
        output_integer(output, edge.target);
        output_text(output, ",LINKS_TO,");
        output_integer(output, edge.weight);
        output_char(output, '\n');
    }
}

static GStrv node_columns(const GraphWalk *walk)
{
    static const char *const types[] = {[ATTRIBUTE_TEXT] = "",
                                        [ATTRIBUTE_INT] = ":int",
                                        [ATTRIBUTE_LONG] = ":long",
                                        [ATTRIBUTE_REAL] = ":double"};
    g_autoptr(GStrvBuilder) columns = g_strv_builder_new();
    g_strv_builder_add_many(columns, "id:ID", "label", NULL);
    for (const Attribute *entry = node_attributes_list(walk->attributes); entry->name; entry++) {
        g_autofree char *column = g_strconcat(entry->name, types[entry->type], NULL);
        g_strv_builder_add(columns, column);
    }
    g_strv_builder_add(columns, ":LABEL");
    return g_strv_builder_end(columns);
}

static void write_nodes(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    static const char *const labels[] = {
        [LEVEL_PAGE] = "Page", [LEVEL_HOST] = "Host", [LEVEL_DOMAIN] = "Domain"};
    g_auto(GStrv) columns = node_columns(walk);
    g_autoptr(RowWriter) rows = rows_start(output, &exact_csv, (const char *const *)columns);
    for (NodeCursor node = {0}; walk_next_node(walk, output, &node);) {
        rows_cell(rows, DB_INT(node.id));
        rows_cell(rows, DB_SPAN(node.name));
        list_attributes(walk, rows, node.id);
        rows_cell(rows, DB_TEXT(labels[walk->level]));
    }
}

const ExportFormat export_neo4j = {
    .name = "neo4j",
    .write_graph = write_graph,
    .node_file = NODE_FILE_REQUIRED,
    .node_extension = ".csv",
    .write_nodes = write_nodes,
};
