/* What `analyze` found for each node, behind the view "scores". */
#pragma once

#include "graph/analysis.h"
#include "store/graph/graph_source.h"

typedef struct {
    double pagerank;
    double block_rank;
    double hub;
    double authority;
    double harmonic;
    uint32_t indegree;
    uint32_t outdegree;
    BowtiePart bowtie;
} Score;

typedef enum {
    SCORES_NONE,
    SCORES_STALE, /* pages or links have changed since */
    SCORES_CURRENT,
} ScoresState;

ScoresState scores_state(Db *db);

/* The graph_options_text() of the graph that they are of; NULL without scores. */
char *scores_graph(Db *db);

/* `id` is the node's graph_source_row(). */
bool scores_read(Db *db, uint32_t id, Score *score);

/* Replaces all scores, within the transaction in which `source` was read. */
void scores_store(Db *db, GraphSource *source, const GraphOptions *options, const Graph *graph,
                  const Analysis *analysis);
