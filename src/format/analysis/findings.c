#include "format/analysis/findings.h"

static Ranking rank(const double *values, GraphSource *source, uint32_t top)
{
    g_autofree Node *best = g_new(Node, top);
    Ranking ranking = {.count = analysis_best(values, graph_source_node_count(source), best, top)};
    ranking.names = g_new0(char *, ranking.count + 1);
    ranking.values = g_new(double, ranking.count);
    for (uint32_t i = 0; i < ranking.count; i++) {
        const Span name = graph_source_name(source, best[i]);
        ranking.names[i] = g_utf8_make_valid(name.data, (gssize)name.length);
        ranking.values[i] = values[best[i]];
    }
    return ranking;
}

Findings *findings_new(Analysis *analysis, GraphSource *source, const GraphOptions *options,
                       uint32_t top)
{
    const double *const values[RANKINGS] = {
        [RANKING_PAGERANK] = analysis->pagerank,
        [RANKING_BLOCK_RANK] = analysis->block_rank,
        [RANKING_AUTHORITY] = analysis->hits.authorities,
        [RANKING_HUB] = analysis->hits.hubs,
        [RANKING_HARMONIC] = analysis->shape.distances.harmonic,
    };
    Findings *findings = g_new0(Findings, 1);
    findings->graph = graph_options_text(options);
    findings->analysis = analysis;
    for (int kind = 0; kind < RANKINGS && top > 0; kind++)
        findings->rankings[kind] = rank(values[kind], source, top);
    return findings;
}

void findings_free(Findings *findings)
{
    for (int kind = 0; kind < RANKINGS; kind++) {
        g_strfreev(findings->rankings[kind].names);
        g_free(findings->rankings[kind].values);
    }
    g_clear_pointer(&findings->series, g_array_unref);
    analysis_free(findings->analysis);
    g_free(findings->graph);
    g_free(findings);
}
