/* Measures that would take too long are taken on a random sample of the nodes. Work is counted,
 * not timed, and the draw has a fixed seed, so one graph always gives one result. */
#pragma once

#include "graph/graph.h"

typedef struct {
    uint64_t steps;   /* roughly edges read: a measure that needs more is estimated instead */
    uint32_t sources; /* unless 0, distances are taken from this many nodes, whatever that costs */
} Effort;

#define EFFORT_USUAL ((Effort){.steps = 2000000000})
#define EFFORT_EXACT ((Effort){.steps = UINT64_MAX})

/* Unless it is exact, the truth lies from `low` to `high` with 95 % confidence. */
typedef struct {
    double value;
    double low;
    double high;
    bool exact;
} Estimate;

/* Half of a normal 95 % interval, in standard errors. */
#define SAMPLE_Z 1.96

static inline Estimate estimate_exact(double value)
{
    return (Estimate){value, value, value, true};
}

void sample_shuffle(Node *nodes, uint32_t count);

/* Half the 95 % interval of a mean, from the sum and the sum of squares of `count` values that
 * were drawn without replacement and make up `share` of all. */
double sample_margin(double sum, double squares, uint32_t count, double share);

/* The share of `population` that has a property, when `found` of `drawn` have it and another
 * `undecided` may. */
Estimate sample_share(uint32_t found, uint32_t undecided, uint32_t drawn, uint32_t population);
