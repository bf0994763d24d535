/* Breadth-first search from up to 64 sources at once, a bit for each (Then and others, 2014). */
#pragma once

#include "graph/graph.h"

#define BFS_WIDTH 64

typedef struct {
    uint32_t distance;
    Node *reached; /* the nodes at exactly that distance from at least one source */
    uint32_t reached_count;
    uint64_t *sources; /* by node: which sources those are; 0 for every other node */
    uint64_t steps;    /* the work done by all searches so far */

    const Graph *graph;
    uint64_t everyone;
    uint64_t *seen;
    uint64_t *arriving;
    Node *arrivals;
} Bfs;

Bfs bfs_new(const Graph *graph);
void bfs_clear(Bfs *bfs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bfs, bfs_clear)

/* From 1 to BFS_WIDTH different nodes. The search before must have run to its end. */
void bfs_start(Bfs *bfs, const Node *sources, uint32_t count);

/* Goes one edge further. False if that reaches nothing new, which is the end. */
bool bfs_advance(Bfs *bfs);
