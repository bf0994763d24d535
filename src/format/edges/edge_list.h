/* An edge list as SNAP text or CSV, gzipped or not: see evcrawl-analyze(1). */
#pragma once

#include "format/edges/node_names.h"

/* Nodes are numbered in the byte order of their names, as store/graph/graph_source.h numbers them.
 */
typedef struct {
    uint32_t node_count;
    const char **names;
    uint32_t *positions; /* by node: its place in the order in which the names first appear */
    Adjacency links;     /* as the file has them, with repeats and loops */
    NodeNames *storage;
} EdgeList;

/* "-" is standard input. A bad file is a usage error that names the line. */
EdgeList *edge_list_read(const char *path, GError **error);
void edge_list_free(EdgeList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EdgeList, edge_list_free)
