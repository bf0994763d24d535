#include "graph/distribution.h"

#include "graph/array.h"

#include <math.h>

/* `counts` is by value; no value exceeds the number of nodes. */
static Distribution summarise(const uint32_t *counts, uint32_t node_count)
{
    Distribution distribution = {0};
    for (uint32_t value = 0; value <= node_count; value++)
        distribution.length += counts[value] > 0;
    distribution.frequencies = ARRAY_NEW(Frequency, distribution.length);

    uint64_t total = 0;
    for (uint32_t value = 0, filled = 0; filled < distribution.length; value++)
        if (counts[value] > 0) {
            distribution.frequencies[filled++] = (Frequency){value, counts[value]};
            distribution.greatest = value;
            total += (uint64_t)value * counts[value];
        }
    distribution.mean = (double)total / MAX(node_count, 1);
    distribution.law = power_law_fit(distribution.frequencies, distribution.length);
    return distribution;
}

Distribution distribution_of_degrees(const Adjacency *lists, uint32_t node_count)
{
    g_autofree uint32_t *counts = g_new0(uint32_t, node_count + 1);
    for (Node node = 0; node < node_count; node++)
        counts[adjacency_degree(lists, node)]++;
    return summarise(counts, node_count);
}

Distribution distribution_of_shares(const double *shares, uint32_t node_count)
{
    g_autofree uint32_t *counts = g_new0(uint32_t, node_count + 1);
    for (Node node = 0; node < node_count; node++)
        counts[(uint32_t)rint(shares[node] * node_count)]++;
    return summarise(counts, node_count);
}

void distribution_clear(Distribution *distribution)
{
    g_clear_pointer(&distribution->frequencies, g_free);
}
