#include "graph/sample.h"

#include <math.h>

void sample_shuffle(Node *nodes, uint32_t count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t other = (uint32_t)((uint64_t)g_rand_int(random) * (i + 1) >> 32);
        const Node node = nodes[i];
        nodes[i] = nodes[other];
        nodes[other] = node;
    }
}

/* Student's t at 97.5 %, by the first terms of its expansion about the normal distribution. */
static double student_t(double freedom)
{
    const double z = SAMPLE_Z;
    return z + (z * z + 1) * z / (4 * freedom) +
           ((5 * z * z + 16) * z * z + 3) * z / (96 * freedom * freedom);
}

double sample_margin(double sum, double squares, uint32_t count, double share)
{
    const double variance = (squares - sum * sum / count) / (count - 1);
    return student_t(count - 1) * sqrt(fmax(variance, 0) * (1 - share) / count);
}

/* One end of Wilson's score interval, which stays valid for shares near 0 and 1. `side` is 1 for
 * the upper end and -1 for the lower. */
static double wilson_end(double share, double weight, int side)
{
    const double spread = SAMPLE_Z * SAMPLE_Z * weight;
    const double radius = sqrt(spread * share * (1 - share) + spread * spread / 4);
    const double end = (share + spread / 2 + side * radius) / (1 + spread);
    return CLAMP(end, 0, 1);
}

Estimate sample_share(uint32_t found, uint32_t undecided, uint32_t drawn, uint32_t population)
{
    if (drawn == population && undecided == 0)
        return estimate_exact(drawn > 0 ? (double)found / drawn : 0);
    const double weight = (1 - (double)drawn / population) / drawn;
    return (Estimate){
        .value = (found + undecided / 2.0) / drawn,
        .low = wilson_end((double)found / drawn, weight, -1),
        .high = wilson_end((double)(found + undecided) / drawn, weight, 1),
    };
}
