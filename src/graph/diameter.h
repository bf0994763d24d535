/* The longest of the shortest paths. */
#pragma once

#include "graph/components.h"
#include "graph/distances.h"

/* A lower and an upper bound, both proven. They are equal when the distances are exact. */
typedef struct {
    uint32_t least;
    uint32_t most;
} Diameter;

Diameter diameter_of(const Graph *graph, const Components *strong, const Distances *distances);
