/* How often each whole number occurs among the nodes, and the power law that fits its tail. */
#pragma once

#include "graph/power_law.h"

typedef struct {
    Frequency *frequencies; /* by ascending value; none has a count of 0 */
    uint32_t length;
    double mean;
    uint32_t greatest;
    PowerLaw law;
} Distribution;

Distribution distribution_of_degrees(const Adjacency *lists, uint32_t node_count);

/* Of shares that add up to 1, each rounded to a multiple of their mean. */
Distribution distribution_of_shares(const double *shares, uint32_t node_count);

void distribution_clear(Distribution *distribution);
