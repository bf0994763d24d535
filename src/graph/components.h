/* Strong and weak components. */
#pragma once

#include "graph/graph.h"

typedef struct {
    uint32_t *of; /* each node's component, from 0 */
    uint32_t count;
    uint32_t largest; /* of equally large ones, that with the lowest node */
    uint32_t largest_size;
} Components;

/* No edge leads from a component to one with a higher number. */
Components components_strong(const Graph *graph);

Components components_weak(const Graph *graph, const Components *strong);

void components_clear(Components *components);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Components, components_clear)
