#include "format/analysis/findings.h"

#include "graph/pagerank.h"

#include <math.h>

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void set_real(json_t *object, const char *key, double real)
{
    json_object_set_new(object, key, json_real(real));
}

static void set_flag(json_t *object, const char *key, bool flag)
{
    json_object_set_new(object, key, json_boolean(flag));
}

static json_t *add_object(json_t *parent, const char *key)
{
    json_t *object = json_object();
    json_object_set_new(parent, key, object);
    return object;
}

static json_t *add_array(json_t *parent, const char *key)
{
    json_t *array = json_array();
    json_object_set_new(parent, key, array);
    return array;
}

static void add_estimate(json_t *parent, const char *key, Estimate estimate)
{
    json_t *object = add_object(parent, key);
    set_real(object, "value", estimate.value);
    set_flag(object, "exact", estimate.exact);
    set_real(object, "low", estimate.low);
    set_real(object, "high", estimate.high);
}

static void add_pair(json_t *array, json_int_t value, json_int_t count)
{
    json_array_append_new(array, json_pack("[II]", value, count));
}

static json_t *power_law_json(const PowerLaw *law)
{
    if (!law->found)
        return json_null();
    json_t *object = json_object();
    set_real(object, "exponent", law->exponent);
    set_real(object, "margin", law->margin);
    set_count(object, "from", law->least);
    set_count(object, "nodes", law->nodes);
    set_real(object, "ks_distance", law->distance);
    return object;
}

static void fill_distribution(json_t *object, const Distribution *distribution)
{
    json_object_set_new(object, "power_law", power_law_json(&distribution->law));
    json_t *histogram = add_array(object, "histogram");
    for (uint32_t i = 0; i < distribution->length; i++)
        add_pair(histogram, distribution->frequencies[i].value, distribution->frequencies[i].count);
}

static void fill_degrees(json_t *object, const Distribution *degrees)
{
    set_real(object, "mean", degrees->mean);
    set_count(object, "max", degrees->greatest);
    fill_distribution(object, degrees);
}

static void fill_components(json_t *object, ComponentSizes sizes)
{
    set_count(object, "count", sizes.count);
    set_count(object, "largest", sizes.largest);
}

static void fill_distances(json_t *object, const Shape *shape)
{
    const Distances *distances = &shape->distances;
    set_flag(object, "exact", distances->exact);
    set_count(object, "sources", distances->sources);
    add_estimate(object, "pairs", distances->connected_pairs);
    add_estimate(object, "mean", distances->mean);

    json_t *diameter = add_object(object, "diameter");
    set_count(diameter, "value", shape->diameter.least);
    set_flag(diameter, "exact", shape->diameter.least == shape->diameter.most);
    set_count(diameter, "low", shape->diameter.least);
    set_count(diameter, "high", shape->diameter.most);
    if (!distances->pairs)
        return;
    json_t *histogram = add_array(object, "histogram");
    for (uint32_t distance = 1; distance <= distances->longest; distance++)
        add_pair(histogram, distance, llround(distances->pairs[distance]));
}

static void fill_shape(json_t *object, const Shape *shape)
{
    set_count(object, "nodes", shape->node_count);
    set_count(object, "edges", shape->edge_count);
    fill_components(add_object(object, "strong_components"), shape->strong);
    fill_components(add_object(object, "weak_components"), shape->weak);
    json_t *bowtie = add_object(object, "bowtie");
    for (BowtiePart part = 0; part < BOWTIE_PARTS; part++)
        set_count(bowtie, bowtie_name(part), shape->bowtie_sizes[part]);
    fill_distances(add_object(object, "distances"), shape);

    json_t *clustering = add_object(object, "clustering");
    set_count(clustering, "triangles", shape->clustering.triangles);
    set_real(clustering, "global", shape->clustering.global);
    set_real(clustering, "mean", shape->clustering.mean);
    set_real(clustering, "random", shape->clustering.random);

    json_t *bicliques = add_object(object, "bicliques");
    add_estimate(bicliques, "share", shape->bicliques.share);
    set_count(bicliques, "examined", shape->bicliques.examined);
    set_count(bicliques, "undecided", shape->bicliques.undecided);
}

static void fill_accuracy(json_t *root, const Analysis *analysis)
{
    json_t *pagerank = add_object(root, "pagerank");
    set_real(pagerank, "tolerance", PAGERANK_TOLERANCE);
    fill_distribution(pagerank, &analysis->pageranks);

    json_t *hits = add_object(root, "hits");
    set_flag(hits, "converged", analysis->hits.converged);
    set_real(hits, "residual", analysis->hits.residual);

    json_t *harmonic = add_object(root, "harmonic");
    set_flag(harmonic, "exact", analysis->shape.distances.exact);
    set_real(harmonic, "relative_margin", analysis->shape.distances.harmonic_margin);
}

static void fill_rankings(json_t *object, const Ranking rankings[RANKINGS])
{
    static const char *const keys[RANKINGS] = {"pagerank", "block_rank", "authority", "hub",
                                               "harmonic"};
    for (int kind = 0; kind < RANKINGS; kind++) {
        json_t *array = add_array(object, keys[kind]);
        for (uint32_t i = 0; i < rankings[kind].count; i++)
            json_array_append_new(array, json_pack("{sssf}", "url", rankings[kind].names[i],
                                                   "value", rankings[kind].values[i]));
    }
}

static void fill_series(json_t *array, const GArray *series)
{
    for (guint i = 0; i < series->len; i++) {
        const SeriesPoint *point = &g_array_index(series, SeriesPoint, i);
        json_t *object = json_object();
        set_count(object, "crawled", point->crawled);
        set_real(object, "pagerank_share", point->pagerank_share);
        set_real(object, "known_share", point->known_share);
        fill_shape(object, &point->shape);
        json_array_append_new(array, object);
    }
}

json_t *findings_json(const Findings *findings)
{
    const Analysis *analysis = findings->analysis;
    json_t *root = json_pack("{ss}", "graph", findings->graph);
    set_flag(root, "stored", findings->stored);
    set_count(root, "hosts", analysis->host_count);
    fill_shape(root, &analysis->shape);
    fill_degrees(add_object(root, "indegree"), &analysis->indegrees);
    fill_degrees(add_object(root, "outdegree"), &analysis->outdegrees);
    fill_accuracy(root, analysis);
    fill_rankings(add_object(root, "top"), findings->rankings);
    if (findings->series)
        fill_series(add_array(root, "over_time"), findings->series);
    return root;
}
