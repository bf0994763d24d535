/* CSV, TSV and JSON Lines: a table of edges that name their nodes, as Gephi and pandas read it. */
#include "base/log.h"
#include "format/export/format.h"
#include "format/export/lists.h"
#include "format/export/spill_file.h"

enum {
    COLUMN_SOURCE,
    COLUMN_TARGET
};

static Span encode_name(GraphWalk *walk, const RowWriter *rows, size_t column, uint32_t node)
{
    const Span name = graph_source_name_in_order(walk->source, node);
    rows_encode(rows, column, DB_SPAN(name), g_string_truncate(walk->scratch, 0));
    return span_of_string(walk->scratch);
}

static void write_edges(const ExportFormat *format, GraphWalk *walk, Output *output)
{
    static const char *const columns[] = {"source", "target", "weight", NULL};
    g_autoptr(RowWriter) rows = rows_start(output, format->rows, columns);
    g_autoptr(SpillFile) targets = spill_file_new(walk->db);
    log_step("reading the names");
    for (uint32_t node = 0; node < walk->node_count; node++)
        spill_file_put(targets, node, encode_name(walk, rows, COLUMN_TARGET, node));

    Span source = {0};
    for (EdgeCursor edge = {0}; walk_next_edge(walk, output, &edge);) {
        if (edge.first)
            source = encode_name(walk, rows, COLUMN_SOURCE, edge.source);
        rows_encoded(rows, source, 1);
        rows_encoded(rows, spill_file_get(targets, edge.target), 1);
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
