/* Random degrees: k, from `least` to `most`, with a chance in proportion to k ^ -exponent. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    double exponent;
    uint32_t least; /* at least 1 */
    uint32_t most;
} DegreeLaw;

/* A new array of `count` independent draws. */
uint32_t *degree_law_draw(const DegreeLaw *law, uint32_t count, GRand *random);
