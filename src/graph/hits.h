/* Kleinberg's hubs and authorities. */
#pragma once

#include "graph/graph.h"

/* Both are by node and add up to 1, or are all 0 if there is no edge. Where several answers are
 * equally right, it is the one that iteration from equal hubs leads to. */
typedef struct {
    double *hubs;
    double *authorities;
    double residual; /* how far they are from an eigenvector, relative to its eigenvalue */
    bool settled;    /* false if the limit on rounds came first, as on a very long chain */
} Hits;

Hits hits_of(const Graph *graph);
void hits_clear(Hits *hits);
