#include "graph/shape.h"

static void find_bowtie(Shape *shape, const Graph *graph, const Components *strong,
                        const AnalysisOptions *options)
{
    g_auto(Components) weak = components_weak(graph, strong);
    shape->strong = (ComponentSizes){strong->count, strong->largest_size};
    shape->weak = (ComponentSizes){weak.count, weak.largest_size};
    analysis_step_done(options, "components");
    shape->bowtie = bowtie_find(graph, strong, &weak, shape->bowtie_sizes);
    analysis_step_done(options, "bowtie");
}

Shape shape_of(const Graph *graph, const AnalysisOptions *options)
{
    Shape shape = {.node_count = graph->node_count, .edge_count = graph->edge_count};
    if (!options->outline_only) {
        shape.clustering = clustering_of(graph);
        analysis_step_done(options, "clustering");
        shape.bicliques = bicliques_of(graph, options->effort);
        analysis_step_done(options, "bicliques");
    }

    g_auto(Components) strong = components_strong(graph);
    find_bowtie(&shape, graph, &strong, options);
    shape.distances = distances_of(graph, options->effort);
    analysis_step_done(options, "distances");
    shape.diameter = diameter_of(graph, &strong, &shape.distances);
    analysis_step_done(options, "diameter");
    return shape;
}

void shape_clear(Shape *shape)
{
    g_clear_pointer(&shape->bowtie, g_free);
    distances_clear(&shape->distances);
}
