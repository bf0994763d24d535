/* What every graph format does: go through the nodes, and through the edges. Both come in order,
 * show progress, and stop early after a failure. */
#pragma once

#include "format/escape.h"
#include "format/export/spill_file.h"
#include "format/output.h"
#include "store/graph/node_attributes.h"

typedef struct {
    Db *db;
    GraphSource *source;
    NodeAttributes *attributes;
    GraphLevel level;
    char *options; /* as they would be typed */
    uint32_t node_count;
    GString *scratch;

    /* Each of these is NULL until it is first needed. Their key is a node's row. */
    SpillFile *attribute_spill;
    SpillFile *edge_spill;
    size_t attribute_count;
    DbValue values[MAX_ATTRIBUTES];
    uint64_t edge_count; /* of those on the spill file */
} GraphWalk;

GraphWalk *walk_open(Db *db, const GraphOptions *options, bool with_scores);
void walk_free(GraphWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GraphWalk, walk_free)

/* Both cursors start zeroed. */
typedef struct {
    uint32_t id;
    Span name;
    uint32_t next;
} NodeCursor;

typedef struct {
    uint32_t source;
    uint32_t target;
    uint32_t weight;
    bool first; /* of its source */
    Span rest;  /* of the source's edges, as the spill file has them */
    uint32_t next_source;
} EdgeCursor;

bool walk_next_node(GraphWalk *walk, const Output *output, NodeCursor *node);
bool walk_next_edge(GraphWalk *walk, const Output *output, EdgeCursor *edge);

/* Reads all links, unless that has been done. */
uint64_t walk_edge_count(GraphWalk *walk);

/* One value for each entry of node_attributes_list(), valid until the next call. */
const DbValue *walk_attributes(GraphWalk *walk, uint32_t node);

/* Writes a value that is not missing. */
void walk_write_value(GraphWalk *walk, Output *output, DbValue value, Escape escape);
