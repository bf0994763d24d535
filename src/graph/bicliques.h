/* (4,4) bicliques: four fans that all link to the same four centres, the mark of a community. */
#pragma once

#include "graph/sample.h"

typedef struct {
    Estimate share;     /* of the nodes that are a fan or a centre of one */
    uint32_t examined;  /* all nodes, or a sample */
    uint32_t undecided; /* of those, how many took too long to tell; the interval allows for them */
} Bicliques;

Bicliques bicliques_of(const Graph *graph, Effort effort);
