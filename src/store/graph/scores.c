#include "store/graph/scores.h"

#include "base/log.h"
#include "store/db/batch.h"

/* Keys of the meta table, which the view reads too. */
#define META_SCORES_REVISION "scores_revision"
#define META_SCORES_GRAPH "scores_graph"

char *scores_graph(Db *db)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT value FROM meta WHERE key = '" META_SCORES_GRAPH "'", DB_NO_ARGS);
    return db_next(db, rows) ? span_dup(db_text(rows, 0)) : NULL;
}

ScoresState scores_state(Db *db)
{
    g_autofree char *graph = scores_graph(db);
    if (!graph)
        return SCORES_NONE;
    return db_meta(db, META_SCORES_REVISION) == db_meta(db, META_REVISION) ? SCORES_CURRENT
                                                                           : SCORES_STALE;
}

bool scores_read(Db *db, uint32_t id, Score *score)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT pagerank, block_rank, hub, authority, harmonic,"
                                      " indegree, outdegree, bowtie FROM score WHERE id = ?",
                                      DB_ARGS(DB_INT(id)));
    if (!db_next(db, rows))
        return false;
    const uint64_t part = (uint64_t)db_int(rows, 7);
    *score = (Score){
        .pagerank = db_real(rows, 0),
        .block_rank = db_real(rows, 1),
        .hub = db_real(rows, 2),
        .authority = db_real(rows, 3),
        .harmonic = db_real(rows, 4),
        .indegree = (uint32_t)db_int(rows, 5),
        .outdegree = (uint32_t)db_int(rows, 6),
        .bowtie = (BowtiePart)MIN(part, BOWTIE_DISCONNECTED),
    };
    return true;
}

static void add_row(DbBatch *batch, uint32_t row, Span name, const Graph *graph,
                    const Analysis *analysis, Node node)
{
    db_batch_add(batch,
                 DB_ARGS(DB_INT(row), DB_SPAN(name), DB_REAL(analysis->pagerank[node]),
                         DB_REAL(analysis->block_rank[node]), DB_REAL(analysis->hits.hubs[node]),
                         DB_REAL(analysis->hits.authorities[node]),
                         DB_REAL(analysis->shape.distances.harmonic[node]),
                         DB_INT(adjacency_degree(&graph->in, node)),
                         DB_INT(adjacency_degree(&graph->out, node)),
                         DB_INT(analysis->shape.bowtie[node])));
}

void scores_store(Db *db, GraphSource *source, const GraphOptions *options, const Graph *graph,
                  const Analysis *analysis)
{
    log_step("storing scores");
    g_autofree char *text = graph_options_text(options);
    db_run(db, "REPLACE INTO meta VALUES ('" META_SCORES_GRAPH "', ?)", DB_ARGS(DB_TEXT(text)));
    db_set_meta(db, META_SCORES_REVISION, db_meta(db, META_REVISION));
    db_run(db, "DELETE FROM score", DB_NO_ARGS);

    g_autofree Node *order = graph_source_stored_order(source);
    g_autoptr(DbBatch) batch = db_batch_new(db, "INSERT OR FAIL INTO score VALUES ", 10);
    for (uint32_t done = 0; done < graph->node_count; done++) {
        log_count(done, graph->node_count);
        const Node node = order[done];
        const Span name =
            options->level == LEVEL_PAGE ? (Span){0} : graph_source_name(source, node);
        add_row(batch, graph_source_row(source, node), name, graph, analysis, node);
    }
    db_batch_flush(batch);
}
