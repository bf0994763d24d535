/* Shortest paths along the edges, between ordered pairs of different nodes that have one. */
#pragma once

#include "graph/sample.h"

typedef struct {
    bool exact;
    uint32_t sources; /* how many nodes with links they were taken from */
    uint32_t longest; /* that was seen: the diameter, if exact */
    Node farthest;    /* a node at the end of such a path, or NODE_NONE */
    double *pairs;    /* by distance, up to `longest`; that of 1 is always exact */
    Estimate connected_pairs;
    Estimate mean; /* 0 without edges */

    /* By node: the sum of 1 / distance over all nodes that reach it. */
    double *harmonic;
    /* The mean of the nodes' 95 % margins over the mean of their values; 0 if exact. */
    double harmonic_margin;
} Distances;

Distances distances_of(const Graph *graph, Effort effort);
void distances_clear(Distances *distances);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Distances, distances_clear)
