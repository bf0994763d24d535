/* The measures of a graph as a whole. */
#pragma once

#include "graph/bicliques.h"
#include "graph/bowtie.h"
#include "graph/clustering.h"
#include "graph/diameter.h"

typedef struct {
    Effort effort;
    bool outline_only; /* clustering, bicliques, HITS and block rank are left zeroed */
    /* If not NULL, called with the name of each step as it ends. */
    void (*step_done)(void *data, const char *step);
    void *data;
} AnalysisOptions;

static inline void analysis_step_done(const AnalysisOptions *options, const char *step)
{
    if (options->step_done)
        options->step_done(options->data, step);
}

typedef struct {
    uint32_t count;
    uint32_t largest; /* its number of nodes */
} ComponentSizes;

typedef struct {
    uint32_t node_count;
    uint32_t edge_count;
    ComponentSizes strong;
    ComponentSizes weak;
    uint32_t bowtie_sizes[BOWTIE_PARTS];
    uint8_t *bowtie; /* by node: its BowtiePart */
    Distances distances;
    Diameter diameter;
    Clustering clustering;
    Bicliques bicliques;
} Shape;

Shape shape_of(const Graph *graph, const AnalysisOptions *options);

/* Frees its arrays. The other members keep their values. */
void shape_clear(Shape *shape);
