#include "graph/analysis.h"

#include "graph/block_rank.h"
#include "graph/pagerank.h"

static void rank_by_blocks(Analysis *analysis, const Graph *graph, const uint32_t *hosts)
{
    g_auto(Blocks) blocks = blocks_new(hosts, graph->node_count);
    analysis->host_count = blocks.count;
    if (blocks.count > 1 && blocks.count < graph->node_count)
        analysis->block_rank = block_rank_of(graph, &blocks);
}

/* The measures that need the most working memory come first, while few results are held. */
Analysis *analysis_new(const Graph *graph, const uint32_t *hosts, const AnalysisOptions *options)
{
    Analysis *analysis = g_new0(Analysis, 1);
    if (!options->outline_only)
        rank_by_blocks(analysis, graph, hosts);
    analysis_step_done(options, "block_rank");
    analysis->shape = shape_of(graph, options);
    if (!options->outline_only)
        analysis->hits = hits_of(graph);
    analysis_step_done(options, "hits");
    analysis->pagerank = pagerank_of(graph);
    analysis_step_done(options, "pagerank");
    if (!analysis->block_rank)
        analysis->block_rank = analysis->pagerank;

    analysis->indegrees = distribution_of_degrees(&graph->in, graph->node_count);
    analysis->outdegrees = distribution_of_degrees(&graph->out, graph->node_count);
    analysis->pageranks = distribution_of_shares(analysis->pagerank, graph->node_count);
    analysis_step_done(options, "distributions");
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    shape_clear(&analysis->shape);
    distribution_clear(&analysis->indegrees);
    distribution_clear(&analysis->outdegrees);
    distribution_clear(&analysis->pageranks);
    if (analysis->block_rank != analysis->pagerank)
        g_free(analysis->block_rank);
    g_free(analysis->pagerank);
    hits_clear(&analysis->hits);
    g_free(analysis);
}

uint32_t analysis_best(const double *values, uint32_t node_count, Node *best, uint32_t limit)
{
    uint32_t count = 0;
    for (Node node = 0; node < node_count; node++) {
        if (values[node] <= 0)
            continue;
        uint32_t place = count;
        for (; place > 0 && values[best[place - 1]] < values[node]; place--)
            if (place < limit)
                best[place] = best[place - 1];
        if (place < limit)
            best[place] = node;
        count += count < limit;
    }
    return count;
}
