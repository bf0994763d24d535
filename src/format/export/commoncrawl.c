/* The text form of Common Crawl's host and domain graphs: two files without headers. */
#include "format/export/format.h"
#include "format/export/lists.h"

static void write_graph(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    list_pairs(walk, output);
}

/* A host's name holds no white space, so it needs no escaping. */
static void write_nodes(G_GNUC_UNUSED const ExportFormat *format, GraphWalk *walk, Output *output)
{
    for (NodeCursor node = {0}; walk_next_node(walk, output, &node);) {
        output_integer(output, node.id);
        output_char(output, '\t');
        output_write(output, node.name);
        output_char(output, '\n');
    }
}

const ExportFormat export_commoncrawl = {
    .name = "commoncrawl",
    .write_graph = write_graph,
    .reversed_hosts = true,
    .node_file = NODE_FILE_REQUIRED,
    .node_extension = ".txt",
    .write_nodes = write_nodes,
};
