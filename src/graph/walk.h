/* Breadth-first search from up to 64 sources at once, a bit for each (Then and others, 2014). */
#pragma once

#include "graph/graph.h"

#define WALK_WIDTH 64

typedef struct {
    uint32_t distance;
    Node *reached; /* the nodes that some source has at exactly that distance */
    uint32_t reached_count;
    uint64_t *sources; /* by node: which sources those are; 0 for every other node */
    uint64_t steps;    /* the work done by all walks so far */

    const Graph *graph;
    uint64_t everyone;
    uint64_t *seen;
    uint64_t *arriving;
    Node *arrivals;
} Walk;

Walk walk_new(const Graph *graph);
void walk_clear(Walk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

/* From 1 to WALK_WIDTH different nodes. The walk before must have run to its end. */
void walk_start(Walk *walk, const Node *sources, uint32_t count);

/* Goes one edge further. False if that reaches nothing new, which is the end. */
bool walk_advance(Walk *walk);
