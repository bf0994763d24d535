/* PageRank: unweighted, with the rank of nodes without links spread evenly. */
#pragma once

#include "graph/graph.h"

#define PAGERANK_DAMPING 0.85

/* The errors of all nodes add up to less than this. */
#define PAGERANK_TOLERANCE 1e-10

/* By node; the sum is 1. It takes a graph's in-lists and out-degrees. */
double *pagerank_solve(uint32_t node_count, const Adjacency *in, const uint32_t *outdegrees);

double *pagerank_of(const Graph *graph);
