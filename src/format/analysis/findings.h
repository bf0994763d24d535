/* The results of `analyze`, and their output as JSON or text. */
#pragma once

#include "graph/analysis.h"
#include "graph/series.h"
#include "store/graph/graph_source.h"

#include <jansson.h>

typedef enum {
    RANKING_PAGERANK,
    RANKING_BLOCK_RANK,
    RANKING_AUTHORITY,
    RANKING_HUB,
    RANKING_HARMONIC,
    RANKINGS
} RankingKind;

/* The nodes with the greatest values of one score, the greatest first. */
typedef struct {
    uint32_t count;
    char **names;
    double *values;
} Ranking;

typedef struct {
    char *graph; /* the options in force */
    Analysis *analysis;
    Ranking rankings[RANKINGS];
    GArray *series; /* of SeriesPoint; NULL unless it was asked for */
    bool stored;
} Findings;

/* Takes over `analysis`, and looks up the names of the `top` nodes of each ranking. */
Findings *findings_new(Analysis *analysis, GraphSource *source, const GraphOptions *options,
                       uint32_t top);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

json_t *findings_json(const Findings *findings);

/* Control characters in the names of nodes are replaced, so this is safe for a terminal. */
GString *findings_text(const Findings *findings);
