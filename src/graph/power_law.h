/* Fits a discrete power law as Clauset, Shalizi and Newman (2009) do: the exponent by maximum
 * likelihood, on the tail that then has the least Kolmogorov-Smirnov distance from it. */
#pragma once

#include "graph/graph.h"

typedef struct {
    uint32_t value;
    uint32_t count;
} Frequency;

typedef struct {
    bool found; /* false unless a tail has 50 nodes, 3 values and an exponent below 20 */
    double exponent;
    double margin;   /* half its 95 % interval, if the tail is a power law */
    uint32_t least;  /* the value at which the tail starts */
    uint32_t nodes;  /* in the tail */
    double distance; /* the greatest gap between the tail's distribution function and the law's */
} PowerLaw;

/* `frequencies` are by ascending value. */
PowerLaw power_law_fit(const Frequency *frequencies, uint32_t length);
