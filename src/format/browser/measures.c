#include "format/browser/measures.h"

#include "format/analysis/findings.h"
#include "format/browser/table.h"
#include "store/graph/graph_load.h"

enum {
    TOP_PAGES = 200,
    MAX_DISTANCES = 2000
};

static json_t *name_of(GraphSource *source, Node node)
{
    return table_text(graph_source_name(source, node));
}

static json_t *top_pages(Db *db, GraphSource *source, const Graph *graph, const double *pagerank)
{
    Node best[TOP_PAGES];
    const uint32_t count = analysis_best(pagerank, graph->node_count, best, TOP_PAGES);
    Table *table =
        table_new((const char *const[]){"url", "title", "pagerank", "indegree", "outdegree", NULL});
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (!table_wants_row(table) || i >= count)
            continue;
        const Node node = best[i];
        g_autofree char *title = report_query_title(db, graph_source_row(source, node));
        table_add(table, json_pack("[oofii]", name_of(source, node), table_text(span_of(title)),
                                   pagerank[node], (int)adjacency_degree(&graph->in, node),
                                   (int)adjacency_degree(&graph->out, node)));
    }
    return table_finish(table, db, "export --table scores");
}

static json_t *single_link_pages(Db *db, GraphSource *source, const Graph *graph)
{
    Table *table = table_new((const char *const[]){"url", "source", NULL});
    for (Node node = 0; node < graph->node_count; node++)
        if (adjacency_degree(&graph->in, node) == 1 && table_wants_row(table))
            table_add(table, json_pack("[oo]", name_of(source, node),
                                       name_of(source, *adjacency_begin(&graph->in, node))));
    return table_finish(table, db, report_query_single_link_rest);
}

/* A chain of 100,000 pages has 100,000 different distances. An evenly spaced selection of them
 * draws the same curve. */
static void thin_out_distances(json_t *findings)
{
    json_t *distances = json_object_get(findings, "distances");
    const json_t *all = json_object_get(distances, "histogram");
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(all); i += json_array_size(all) / MAX_DISTANCES + 1)
        json_array_append(kept, json_array_get(all, i));
    json_object_set_new(distances, "histogram", kept);
}

static json_t *outline_json(const Findings *findings)
{
    static const char *const keys[] = {"graph",     "nodes",     "edges", "indegree",
                                       "outdegree", "distances", "bowtie"};
    json_auto_t *all = findings_json(findings);
    json_t *outline = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(outline, keys[i], json_object_get(all, keys[i]));
    return outline;
}

json_t *measures_json(Db *db)
{
    const GraphOptions options = {0};
    g_autoptr(GraphSource) source = graph_source_open(db, &options);
    g_autoptr(Graph) graph = graph_load(db, source);
    if (!db_check(db, NULL))
        return NULL;
    Analysis *analysis =
        analysis_new(graph, NULL, &(AnalysisOptions){.effort = EFFORT_USUAL, .outline_only = true});
    g_autoptr(Findings) findings = findings_new(analysis, source, &options, 0);
    json_t *found = outline_json(findings);
    thin_out_distances(found);
    return json_pack("{so so so}", "findings", found, "top_pages",
                     top_pages(db, source, graph, analysis->pagerank), "single_link",
                     single_link_pages(db, source, graph));
}
