/* A crawl's graph as it grew: the measures that Bennouas and de Montgolfier (2006) follow. */
#pragma once

#include "graph/shape.h"

typedef struct {
    uint32_t crawled; /* pages so far */
    Shape shape;      /* of the graph at that time; without its arrays */
    /* The share of the whole graph's PageRank that those pages hold. */
    double pagerank_share;
    /* Of the edges that leave the pages crawled since the point before, the share that led to a
     * page already crawled; 0 if there are none. */
    double known_share;
} SeriesPoint;

typedef struct {
    const uint32_t
        *positions; /* by node: its place in the crawl, from 0; NODE_NONE if not crawled */
    const double *pagerank;
    bool with_frontier; /* a node is in the graph once it is linked, not once it is crawled */
    uint32_t points;    /* evenly spaced; fewer if there are fewer pages */
    Effort effort;      /* for all points together */
} SeriesOptions;

/* An array of SeriesPoint; the last is the whole crawl. */
GArray *series_of(const Graph *graph, const SeriesOptions *options);
