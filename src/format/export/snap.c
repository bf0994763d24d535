/* The edge lists of the Stanford Network Analysis Project. */
#include "format/export/format.h"
#include "format/export/lists.h"

#include <inttypes.h>

static void write_graph(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    output_printf(output,
                  "# Directed graph: evcrawl export %s\n"
                  "# Nodes: %" PRIu32 " Edges: %" PRIu64 "\n"
                  "# FromNodeId\tToNodeId\n",
                  walk->options, walk->node_count, walk_edge_count(walk));
    list_pairs(walk, output);
}

static void write_nodes(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    list_nodes(walk, output, &rows_tsv, 0);
}

const ExportFormat export_snap = {
    .name = "snap",
    .extensions = {".snap"},
    .write_graph = write_graph,
    .node_file = NODE_FILE_BESIDE,
    .node_extension = ".tsv",
    .write_nodes = write_nodes,
};
