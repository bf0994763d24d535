/* Matrix Market: the adjacency matrix, with a row for each source and weights as its entries. */
#include "format/export/format.h"
#include "format/export/lists.h"

#include <inttypes.h>

#define FIRST_INDEX 1

static void write_graph(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    output_text(output, "%%MatrixMarket matrix coordinate integer general\n");
    output_printf(output, "%% evcrawl export %s\n%" PRIu32 " %" PRIu32 " %" PRIu64 "\n",
                  walk->options, walk->node_count, walk->node_count, walk_edge_count(walk));
    for (EdgeCursor edge = {0}; walk_next_edge(walk, output, &edge);) {
        output_integer(output, edge.source + FIRST_INDEX);
        output_char(output, ' ');
        output_integer(output, edge.target + FIRST_INDEX);
        output_char(output, ' ');
        output_integer(output, edge.weight);
        output_char(output, '\n');
    }
}

static void write_nodes(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    list_nodes(walk, output, &rows_tsv, FIRST_INDEX);
}

const ExportFormat export_mtx = {
    .name = "mtx",
    .extensions = {".mtx"},
    .write_graph = write_graph,
    .node_file = NODE_FILE_BESIDE,
    .node_extension = ".tsv",
    .write_nodes = write_nodes,
};
