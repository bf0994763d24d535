/* What `analyze` found for each node, behind the view "scores". */
#pragma once

#include "graph/bowtie.h"
#include "store/db.h"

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

/* The graph options that were in force, as given to scores_begin(); NULL without scores. */
char *scores_graph(Db *db);

/* `id` is the node's graph_source_row(). */
bool scores_read(Db *db, uint32_t id, Score *score);

typedef struct ScoreWriter ScoreWriter;

/* Replaces all scores, within the caller's transaction. `graph` is from graph_options_text(). */
ScoreWriter *scores_begin(Db *db, const char *graph);

/* `name` is that of a host or a domain, and absent for a page. Ascending ids are the fastest. */
void scores_add(ScoreWriter *writer, uint32_t id, Span name, const Score *score);

void scores_end(ScoreWriter *writer);
