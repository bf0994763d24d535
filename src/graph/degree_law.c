#include "graph/degree_law.h"

#include "base/log.h"

#include <math.h>

/* Entry i is the total weight of the degrees from least + i up. Summing from the far end keeps the
 * smallest terms from being rounded away. Drawing from a continuous power law and rounding would be
 * simpler, but is inexact at the smallest degrees, where nearly all pages are. */
static double *tail_weights(const DegreeLaw *law, uint32_t choices)
{
    double *tails = g_new0(double, choices + 1);
    for (uint32_t i = choices; i-- > 0;)
        tails[i] = tails[i + 1] + pow(1 + (double)i / law->least, -law->exponent);
    return tails;
}

/* Finds the last entry above `weight`. That is nearly always one of the first, so this is an
 * exponential search. */
static uint32_t last_above(const double *tails, uint32_t choices, double weight)
{
    uint32_t low = 0;
    uint32_t high = 1;
    while (tails[high] > weight) {
        low = high;
        high = MIN(2 * high, choices);
    }
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (tails[middle] > weight)
            low = middle;
        else
            high = middle;
    }
    return low;
}

uint32_t *degree_law_draw(const DegreeLaw *law, uint32_t count, GRand *random)
{
    const uint32_t choices = law->most - law->least + 1;
    g_autofree double *tails = tail_weights(law, choices);
    uint32_t *degrees = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        log_count(i, count);
        degrees[i] = law->least + last_above(tails, choices, g_rand_double(random) * tails[0]);
    }
    return degrees;
}
