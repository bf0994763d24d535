/* Every measure of one graph: what `analyze` prints and stores, and the report draws.
 * store/graph/graph_load.h reads a crawl's graph; series.h follows it over the order of the crawl.
 */
#pragma once

#include "graph/distribution.h"
#include "graph/hits.h"
#include "graph/shape.h"

typedef struct {
    Shape shape; /* has each node's harmonic centrality and part of the bow-tie too */
    Distribution indegrees;
    Distribution outdegrees;
    Distribution pageranks; /* in multiples of their mean */
    double *pagerank;       /* by node */
    uint32_t host_count;
    double *block_rank; /* by node; the same array as `pagerank` where they are equal */
    Hits hits;
} Analysis;

/* `hosts` gives each node's host, as a small number. */
Analysis *analysis_new(const Graph *graph, const uint32_t *hosts, const AnalysisOptions *options);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* Puts in `best` the at most `limit` nodes with the greatest positive values, the greatest first
 * and equals in their order. Returns how many. For short lists. */
uint32_t analysis_best(const double *values, uint32_t node_count, Node *best, uint32_t limit);
