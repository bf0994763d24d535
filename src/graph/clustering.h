/* Triangles, with the direction of edges ignored. Always exact. */
#pragma once

#include "graph/graph.h"

typedef struct {
    uint64_t triangles;
    double global; /* of all paths of two edges, the share that a third edge closes into a
                    * triangle */
    double mean;   /* that share at each node, averaged; 0 for one with under two neighbours */
    double random; /* what both would be if the same number of edges fell at random */
} Clustering;

Clustering clustering_of(const Graph *graph);
