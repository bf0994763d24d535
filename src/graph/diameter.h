/* The longest of the shortest paths. */
#pragma once

#include "graph/components.h"
#include "graph/distances.h"

/* Both bounds are certain. They meet when the distances are exact. */
typedef struct {
    uint32_t least;
    uint32_t most;
} Diameter;

Diameter diameter_of(const Graph *graph, const Components *strong, const Distances *distances);
