/* Kleinberg's hubs and authorities. */
#pragma once

#include "graph/graph.h"

/* Both arrays are by node and add up to 1, or are all 0 if there is no edge. If the solution is not
 * unique, this is the one that plain iteration from equal hub scores converges to. */
typedef struct {
    double *hubs;
    double *authorities;
    double residual; /* how far they are from an eigenvector, relative to its eigenvalue */
    bool converged;  /* false if the limit on rounds came first, as on a very long chain */
} Hits;

Hits hits_of(const Graph *graph);
void hits_clear(Hits *hits);
