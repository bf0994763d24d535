/* Turns a plain graph into an ordinary database, as if a crawl had found it. */
#pragma once

#include "base/clock.h"
#include "graph/graph.h"

#define IMPORT_NONE UINT32_MAX

/* Every array is by node. Node v becomes the url with id v + 1. */
typedef struct {
    uint32_t node_count;      /* at most SCHEMA_MAX_ID */
    const char *const *names; /* all different; those that are no URLs share the host "(none)" */
    const Adjacency *links;   /* stored as they are, so repeats and loops may occur */
    /* Its place in the order of the crawl, from 0. It is stored as a 200, fetched a millisecond
     * after the node before. IMPORT_NONE stores it as skipped, with the reason "budget". */
    const uint32_t *positions;
    const uint32_t *depths; /* NULL, or IMPORT_NONE where unknown; depth 0 makes a seed */
    const Node *parents;    /* NULL, or NODE_NONE where there is none */
    Usec finished_at;
} PlainGraph;

/* A usage error if `path` holds anything. Worth asking before a graph is built. */
bool graph_import_check(const char *path, GError **error);

/* The database appears at `path` whole or not at all, and never replaces one. It is written
 * fastest when the names ascend. */
bool graph_import(const char *path, const PlainGraph *graph, GError **error);
