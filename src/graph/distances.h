/* The lengths of directed shortest paths, over all ordered pairs of different nodes that have a
 * path. */
#pragma once

#include "graph/sample.h"

typedef struct {
    bool exact;
    uint32_t sources; /* how many nodes were searched from; nodes without links do not count */
    uint32_t longest; /* the longest distance seen: the diameter, if exact */
    Node farthest;    /* a node at the end of such a path, or NODE_NONE */
    double *pairs;    /* how many pairs are at each distance up to `longest`; always exact for
                       * distance 1 */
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
