#include "format/analysis/findings.h"

#include "base/log.h"
#include "base/units.h"

#include <math.h>

#define BAR_WIDTH 40
#define MAX_DISTANCE_ROWS 24

/* A histogram has one bar for 0, and one for each power of two: 1, 2-3, 4-7 and so on. */
#define OCTAVES 33

typedef struct {
    char label[32];
    double count;
} Bar;

static Bar bar_for_range(uint64_t first, uint64_t last)
{
    Bar bar = {0};
    if (first == last)
        g_snprintf(bar.label, sizeof bar.label, "%" G_GUINT64_FORMAT, first);
    else
        g_snprintf(bar.label, sizeof bar.label, "%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT, first,
                   last);
    return bar;
}

static void add_bars(GString *out, const Bar *bars, size_t count)
{
    double most = 1;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, bars[i].count);
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(out, "  %15s %17s", bars[i].label,
                               units_count(llround(bars[i].count)).text);
        const int width = (int)ceil(BAR_WIDTH * bars[i].count / most);
        for (int column = 0; column < width; column++)
            g_string_append(out, column == 0 ? " #" : "#");
        g_string_append_c(out, '\n');
    }
}

static unsigned octave_of(uint32_t value)
{
    return value == 0 ? 0 : g_bit_storage(value);
}

static void add_distribution(GString *out, const Distribution *distribution)
{
    const PowerLaw *law = &distribution->law;
    if (law->found)
        g_string_append_printf(
            out, "  power law from %u up (%s nodes): exponent %.2f +/- %.2f, KS distance %.3f\n",
            law->least, units_count(law->nodes).text, law->exponent, law->margin, law->distance);

    Bar bars[OCTAVES] = {bar_for_range(0, 0)};
    for (unsigned octave = 1; octave < OCTAVES; octave++)
        bars[octave] = bar_for_range(UINT64_C(1) << (octave - 1), (UINT64_C(1) << octave) - 1);
    for (uint32_t i = 0; i < distribution->length; i++)
        bars[octave_of(distribution->frequencies[i].value)].count +=
            distribution->frequencies[i].count;
    const unsigned first = octave_of(distribution->frequencies[0].value);
    add_bars(out, bars + first, octave_of(distribution->greatest) - first + 1);
}

static void add_degrees(GString *out, const char *title, const Distribution *degrees)
{
    g_string_append_printf(out, "\n%s: mean %.2f, greatest %s\n", title, degrees->mean,
                           units_count(degrees->greatest).text);
    add_distribution(out, degrees);
}

static double percent(const Shape *shape, uint32_t nodes)
{
    return 100.0 * nodes / shape->node_count;
}

static void add_components(GString *out, const char *title, const Shape *shape,
                           ComponentSizes sizes)
{
    g_string_append_printf(out, "%s components: %s; the largest has %.1f %% of the nodes\n", title,
                           units_count(sizes.count).text, percent(shape, sizes.largest));
}

static void add_bowtie(GString *out, const Shape *shape)
{
    Bar bars[BOWTIE_PARTS];
    for (BowtiePart part = 0; part < BOWTIE_PARTS; part++) {
        g_strlcpy(bars[part].label, bowtie_name(part), sizeof bars[part].label);
        bars[part].count = shape->bowtie_sizes[part];
    }
    g_string_append(out, "Bow-tie:\n");
    add_bars(out, bars, BOWTIE_PARTS);
}

static void add_estimate(GString *out, Estimate estimate, double factor, const char *unit)
{
    g_string_append_printf(out, "%s%.2f%s", estimate.exact ? "" : "about ", estimate.value * factor,
                           unit);
    if (!estimate.exact)
        g_string_append_printf(out, " (%.2f to %.2f)", estimate.low * factor,
                               estimate.high * factor);
}

static void add_distances(GString *out, const Shape *shape)
{
    const Distances *distances = &shape->distances;
    g_string_append(out, "\nDistances: mean ");
    add_estimate(out, distances->mean, 1, "");
    g_string_append_printf(out, ", diameter %u", shape->diameter.least);
    if (shape->diameter.most > shape->diameter.least)
        g_string_append_printf(out, " to %u", shape->diameter.most);
    g_string_append(out, "\n  pairs with a path: ");
    add_estimate(out, distances->connected_pairs,
                 100 / (shape->node_count * (shape->node_count - 1.0)), " %");
    if (!distances->exact)
        g_string_append_printf(out, "; estimated from %s sources",
                               units_count(distances->sources).text);
    g_string_append_c(out, '\n');

    const uint32_t width = (distances->longest - 1) / MAX_DISTANCE_ROWS + 1;
    Bar bars[MAX_DISTANCE_ROWS];
    size_t count = 0;
    for (uint32_t first = 1; first <= distances->longest; first += width) {
        const uint32_t last = MIN(first + width - 1, distances->longest);
        bars[count] = bar_for_range(first, last);
        for (uint32_t distance = first; distance <= last; distance++)
            bars[count].count += distances->pairs[distance];
        count++;
    }
    add_bars(out, bars, count);
}

static void add_communities(GString *out, const Shape *shape)
{
    const Clustering *clustering = &shape->clustering;
    g_string_append_printf(out, "\nClustering: mean %.4g, global %.4g; at random %.4g\n",
                           clustering->mean, clustering->global, clustering->random);
    g_string_append_printf(out, "Triangles: %s\nNodes in a (4,4) biclique: ",
                           units_count((int64_t)clustering->triangles).text);
    add_estimate(out, shape->bicliques.share, 100, " %");
    if (!shape->bicliques.share.exact)
        g_string_append_printf(out, "; estimated from %s nodes",
                               units_count(shape->bicliques.examined).text);
    g_string_append_c(out, '\n');
}

static void add_ranking_title(GString *out, const Analysis *analysis, RankingKind kind)
{
    static const char *const titles[RANKINGS] = {"PageRank", "PageRank by host blocks", "authority",
                                                 "hub score", "harmonic centrality"};
    g_string_append_printf(out, "\nHighest %s", titles[kind]);
    if (kind == RANKING_HARMONIC && !analysis->shape.distances.exact)
        g_string_append_printf(out, " (estimated; on average +/- %.1f %%)",
                               100 * analysis->shape.distances.harmonic_margin);
    if ((kind == RANKING_AUTHORITY || kind == RANKING_HUB) && !analysis->hits.converged)
        g_string_append_printf(out, " (not converged; residual %.0e)", analysis->hits.residual);
    g_string_append(out, ":\n");
}

static void add_rankings(GString *out, const Findings *findings)
{
    const Analysis *analysis = findings->analysis;
    for (RankingKind kind = 0; kind < RANKINGS; kind++) {
        const Ranking *ranking = &findings->rankings[kind];
        const bool repeats =
            kind == RANKING_BLOCK_RANK && analysis->block_rank == analysis->pagerank;
        if (ranking->count == 0 || repeats)
            continue;
        add_ranking_title(out, analysis, kind);
        for (uint32_t i = 0; i < ranking->count; i++) {
            g_autofree char *name = log_printable(ranking->names[i]);
            g_string_append_printf(out, "  %12.*f  %s\n", kind == RANKING_HARMONIC ? 2 : 6,
                                   ranking->values[i], name);
        }
    }
}

static void add_series_point(GString *out, const SeriesPoint *point)
{
    const Shape *shape = &point->shape;
    const Estimate mean = shape->distances.mean;
    const Estimate share = shape->bicliques.share;
    g_autofree char *distance =
        g_strdup_printf(mean.exact ? "%.2f" : "%.2f+/-%.2f", mean.value, mean.high - mean.value);
    g_autofree char *bicliques =
        g_strdup_printf(share.exact ? "%.1f" : "%.1f+/-%.1f", 100 * share.value,
                        100 * fmax(share.high - share.value, share.value - share.low));
    const Bar diameter = bar_for_range(shape->diameter.least, shape->diameter.most);
    g_string_append_printf(out, "%10s %11s %6.1f %6.1f %6.1f %5.1f %5.1f %11s %8s %10.4f %10s\n",
                           units_count(point->crawled).text, units_count(shape->edge_count).text,
                           100 * point->pagerank_share, 100 * point->known_share,
                           percent(shape, shape->bowtie_sizes[BOWTIE_CORE]),
                           percent(shape, shape->bowtie_sizes[BOWTIE_IN]),
                           percent(shape, shape->bowtie_sizes[BOWTIE_OUT]), distance,
                           diameter.label, shape->clustering.mean, bicliques);
}

static void add_series(GString *out, const GArray *series)
{
    g_string_append(out, "\nOver time (rank: PageRank gathered; known: links to crawled pages):\n");
    g_string_append_printf(out, "%10s %11s %6s %6s %6s %5s %5s %11s %8s %10s %10s\n", "crawled",
                           "edges", "rank%", "known%", "core%", "in%", "out%", "distance",
                           "diameter", "clustering", "biclique%");
    for (guint i = 0; i < series->len; i++)
        add_series_point(out, &g_array_index(series, SeriesPoint, i));
}

GString *findings_text(const Findings *findings)
{
    const Analysis *analysis = findings->analysis;
    const Shape *shape = &analysis->shape;
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "Graph: %s node%s, %s edge%s (%s)\n",
                           units_count(shape->node_count).text, shape->node_count == 1 ? "" : "s",
                           units_count(shape->edge_count).text, shape->edge_count == 1 ? "" : "s",
                           findings->graph);
    if (shape->node_count == 0)
        return out;
    if (!shape->distances.exact || !shape->bicliques.share.exact)
        g_string_append(out, "Estimates have 95 % intervals; --exact computes them in full.\n");

    add_degrees(out, "In-degree", &analysis->indegrees);
    add_degrees(out, "Out-degree", &analysis->outdegrees);
    g_string_append(out, "\nPageRank, in multiples of its mean:\n");
    add_distribution(out, &analysis->pageranks);
    g_string_append_c(out, '\n');
    add_components(out, "Strong", shape, shape->strong);
    add_components(out, "Weak", shape, shape->weak);
    add_bowtie(out, shape);
    if (shape->edge_count > 0)
        add_distances(out, shape);
    add_communities(out, shape);
    add_rankings(out, findings);
    if (findings->series)
        add_series(out, findings->series);
    return out;
}
