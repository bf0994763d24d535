/* CSV, TSV and JSON Lines: a table of edges that name their nodes, as Gephi and pandas read it. */
#include "format/export/format.h"
#include "format/export/lists.h"
#include "format/export/memo.h"

enum {
    COLUMN_SOURCE,
    COLUMN_TARGET
};

typedef struct {
    GraphSource *source;
    const RowWriter *rows;
} Names;

static void encode_name(const Names *names, size_t column, uint32_t node, GString *out)
{
    rows_encode(names->rows, column, DB_SPAN(graph_source_name(names->source, node)), out);
}

static void encode_target(void *names, uint32_t node, GString *out)
{
    encode_name(names, COLUMN_TARGET, node, out);
}

static void write_edges(const ExportFormat *format, GraphWalk *walk, Output *output)
{
    static const char *const columns[] = {"source", "target", "weight", NULL};
    g_autoptr(RowWriter) rows = rows_start(output, format->rows, columns);
    Names names = {walk->source, rows};
    g_autoptr(Memo) targets = memo_new(encode_target, &names);
    g_autoptr(GString) source = g_string_new(NULL);
    for (EdgeCursor edge = {0}; walk_next_edge(walk, output, &edge);) {
        if (edge.first)
            encode_name(&names, COLUMN_SOURCE, edge.source, g_string_truncate(source, 0));
        rows_encoded(rows, span_of_string(source), 1);
        rows_encoded(rows, memo_get(targets, edge.target), 1);
        rows_cell(rows, DB_INT(edge.weight));
    }
}

static void write_nodes(const ExportFormat *format, GraphWalk *walk, Output *output)
{
    list_nodes(walk, output, format->rows, NODES_BY_LABEL);
}

const ExportFormat export_csv = {
    .name = "csv",
    .extensions = {".csv"},
    .write_graph = write_edges,
    .rows = &rows_csv,
    .node_file = NODE_FILE_IF_NAMED,
    .write_nodes = write_nodes,
};

const ExportFormat export_tsv = {
    .name = "tsv",
    .extensions = {".tsv"},
    .write_graph = write_edges,
    .rows = &rows_tsv,
    .node_file = NODE_FILE_IF_NAMED,
    .write_nodes = write_nodes,
};

const ExportFormat export_jsonl = {
    .name = "jsonl",
    .extensions = {".jsonl", ".ndjson", ".json"},
    .write_graph = write_edges,
    .rows = &rows_jsonl,
    .node_file = NODE_FILE_IF_NAMED,
    .write_nodes = write_nodes,
};
