/* Searches start from the nodes that have links, in random order, so that stopping early leaves a
 * fair sample. They count only paths of two or more edges, since those of one edge are known
 * exactly. */
#include "graph/distances.h"

#include "base/log.h"
#include "graph/array.h"
#include "graph/bfs.h"

#include <math.h>

#define LEAST_SOURCES 256
#define PREFETCH_DISTANCE 16
#define STEPS_BETWEEN_REPORTS 100000

/* When searching from every node would cost too much, a sample gets a tenth of the effort. */
#define SAMPLE_PART 10

/* The sampling error is estimated from how groups of sources differ from each other. A group is the
 * eight sources in one byte of a search's bit mask. */
enum {
    GROUP_SIZE = 8,
    GROUPS = BFS_WIDTH / GROUP_SIZE
};

typedef struct {
    double pairs;
    double length; /* of their paths together */
} Group;

typedef struct {
    GArray *groups;
    GArray *pairs; /* of double, by distance */
    double *harmonic;
    double *harmonic_squares;
    Node farthest;
    uint32_t done; /* sources: in the end all, or a multiple of BFS_WIDTH */
    uint32_t planned;
    uint64_t progress_step;
} Tally;

/* Each byte of the result counts the bits in that byte of `bits`. */
static uint64_t count_bits_by_byte(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
}

static void tally_level(Tally *tally, const Bfs *bfs, Group groups[GROUPS])
{
    const double closeness = 1.0 / bfs->distance;
    uint64_t pairs[GROUPS] = {0};
    for (uint32_t i = 0; i < bfs->reached_count; i++) {
        const Node ahead = bfs->reached[MIN(i + PREFETCH_DISTANCE, bfs->reached_count - 1)];
        __builtin_prefetch(&tally->harmonic[ahead]);
        __builtin_prefetch(&tally->harmonic_squares[ahead]);
        const Node node = bfs->reached[i];
        const uint64_t counts = count_bits_by_byte(bfs->sources[node]);
#pragma GCC unroll 8
        for (int group = 0; group < GROUPS; group++)
            pairs[group] += counts >> group * GROUP_SIZE & 0xff;
        const double gain = closeness * (int)(counts * UINT64_C(0x0101010101010101) >> 56);
        tally->harmonic[node] += gain;
        tally->harmonic_squares[node] += gain * closeness;
    }
    for (int group = 0; group < GROUPS; group++) {
        groups[group].pairs += (double)pairs[group];
        groups[group].length += (double)pairs[group] * bfs->distance;
        g_array_index(tally->pairs, double, bfs->distance) += (double)pairs[group];
    }
}

/* One search of a deep graph can take many seconds, and its levels can be so small that reading the
 * clock at each would slow it down. So progress goes by steps. */
static void show_progress(Tally *tally, const Bfs *bfs)
{
    if (bfs->steps < tally->progress_step)
        return;
    tally->progress_step = bfs->steps + STEPS_BETWEEN_REPORTS;
    log_count_now(tally->done, tally->planned);
}

static void tally_search(Tally *tally, Bfs *bfs, const Node *sources, uint32_t count)
{
    Group groups[GROUPS] = {{0}};
    bfs_start(bfs, sources, count);
    while (bfs_advance(bfs)) {
        show_progress(tally, bfs);
        if (bfs->distance >= tally->pairs->len) {
            g_array_set_size(tally->pairs, bfs->distance + 1);
            tally->farthest = bfs->reached[0];
        }
        if (bfs->distance > 1)
            tally_level(tally, bfs, groups);
    }
    g_array_append_vals(tally->groups, groups, GROUPS);
}

/* How many sources to use in all, now that `done` have cost `steps`. */
static uint32_t plan_sources(Effort effort, uint32_t population, uint32_t done, uint64_t steps)
{
    if (effort.sources > 0)
        return MIN(effort.sources, population);
    const double affordable = (double)effort.steps / (double)(steps + 1) * MAX(done, 1);
    if (affordable >= population)
        return population;
    const uint32_t sample = MAX((uint32_t)(affordable / SAMPLE_PART), LEAST_SOURCES);
    return MIN(sample, population);
}

static void tally_searches(Tally *tally, const Graph *graph, const Node *sources,
                           uint32_t population, Effort effort)
{
    g_auto(Bfs) bfs = bfs_new(graph);
    tally->planned = MIN(population, LEAST_SOURCES);
    while (tally->done < tally->planned) {
        const uint32_t count = MIN(population - tally->done, BFS_WIDTH);
        tally_search(tally, &bfs, sources + tally->done, count);
        tally->done += count;
        if (tally->done <= LEAST_SOURCES)
            tally->planned = plan_sources(effort, population, tally->done, bfs.steps);
    }
}

/* The 95 % margin of an estimated total over all sources. The quantity that is added up is
 * length_weight * length + pair_weight * pairs. */
static double margin_of_total(const GArray *groups, double factor, double length_weight,
                              double pair_weight)
{
    double sum = 0;
    double squares = 0;
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = &g_array_index(groups, Group, i);
        const double value = length_weight * group->length + pair_weight * group->pairs;
        sum += value;
        squares += value * value;
    }
    return sample_margin(sum, squares, groups->len, 1 / factor) * groups->len * factor;
}

/* The sample may have missed a rare kind of source altogether, such as one that reaches almost
 * nothing, and its variance would not show that. By the rule of three, such sources can be up to
 * this share of all. */
static double unseen_share(uint32_t sources, double factor)
{
    return 3 * (1 - 1 / factor) / sources;
}

static Estimate estimate_pairs(double pairs, const Graph *graph, const Tally *tally,
                               uint32_t sources, double factor)
{
    const double margin = margin_of_total(tally->groups, factor, 0, 1);
    const double unseen = unseen_share(sources, factor);
    const double least = graph->edge_count;
    const double most = fmax(sources * factor * (graph->node_count - 1), pairs);
    return (Estimate){.value = pairs,
                      .low = fmax(pairs - hypot(margin, unseen * (pairs - least)), least),
                      .high = fmin(pairs + hypot(margin, unseen * (most - pairs)), most)};
}

/* `factor` is the number of sources that each one in the sample stands for. */
static void find_means(Distances *distances, const Graph *graph, const Tally *tally, double factor)
{
    double pairs = 0;
    double length = 0;
    for (uint32_t distance = 1; distance <= distances->longest; distance++) {
        double *at = &distances->pairs[distance];
        *at = distance == 1 ? graph->edge_count : *at * factor;
        pairs += *at;
        length += *at * distance;
    }
    const double mean = pairs > 0 ? length / pairs : 0;
    if (distances->exact) {
        distances->connected_pairs = estimate_exact(pairs);
        distances->mean = estimate_exact(mean);
        return;
    }
    distances->connected_pairs = estimate_pairs(pairs, graph, tally, distances->sources, factor);
    const double margin = margin_of_total(tally->groups, factor, 1, -mean) / pairs;
    distances->mean =
        (Estimate){.value = mean, .low = fmax(mean - margin, 1), .high = mean + margin};
}

static void find_harmonic(Distances *distances, const Graph *graph, const Tally *tally,
                          double factor)
{
    double margins = 0;
    double total = 0;
    for (Node node = 0; node < graph->node_count; node++) {
        const double sum = distances->harmonic[node];
        if (!distances->exact)
            margins +=
                sample_margin(sum, tally->harmonic_squares[node], distances->sources, 1 / factor);
        distances->harmonic[node] = adjacency_degree(&graph->in, node) + sum * factor;
        total += distances->harmonic[node];
    }
    if (!distances->exact)
        distances->harmonic_margin = margins * distances->sources * factor / total;
}

Distances distances_of(const Graph *graph, Effort effort)
{
    log_step("taking distances from sources");
    g_autofree Node *sources = ARRAY_NEW(Node, graph->node_count);
    uint32_t population = 0;
    for (Node node = 0; node < graph->node_count; node++)
        if (adjacency_degree(&graph->out, node) > 0)
            sources[population++] = node;
    sample_shuffle(sources, population);

    Distances distances = {.harmonic = ARRAY_NEW(double, graph->node_count)};
    g_autofree double *squares = ARRAY_NEW(double, graph->node_count);
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(Group));
    Tally tally = {.groups = groups,
                   .pairs = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), 1),
                   .harmonic = distances.harmonic,
                   .harmonic_squares = squares,
                   .farthest = NODE_NONE};
    tally_searches(&tally, graph, sources, population, effort);
    distances.sources = tally.done;
    distances.exact = distances.sources == population;
    distances.farthest = tally.farthest;
    distances.longest = tally.pairs->len - 1;
    distances.pairs = (double *)g_array_free(tally.pairs, FALSE);

    const double factor = distances.exact ? 1 : (double)population / distances.sources;
    find_means(&distances, graph, &tally, factor);
    find_harmonic(&distances, graph, &tally, factor);
    return distances;
}

void distances_clear(Distances *distances)
{
    g_clear_pointer(&distances->pairs, g_free);
    g_clear_pointer(&distances->harmonic, g_free);
}
