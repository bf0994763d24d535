#include "store/scores.h"

#include "store/schema.h"

/* Keys of the meta table, which the view reads too. */
#define META_SCORES_REVISION "scores_revision"
#define META_SCORES_GRAPH "scores_graph"

struct ScoreWriter {
    Db *db;
};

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

ScoreWriter *scores_begin(Db *db, const char *graph)
{
    db_run(db, "DELETE FROM score", DB_NO_ARGS);
    db_set_meta(db, META_SCORES_REVISION, db_meta(db, META_REVISION));
    db_run(db, "REPLACE INTO meta VALUES ('" META_SCORES_GRAPH "', ?)", DB_ARGS(DB_TEXT(graph)));

    ScoreWriter *writer = g_new0(ScoreWriter, 1);
    writer->db = db;
    return writer;
}

void scores_add(ScoreWriter *writer, uint32_t id, Span name, const Score *score)
{
    db_run(writer->db, "INSERT INTO score VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_SPAN(name), DB_REAL(score->pagerank), DB_REAL(score->block_rank),
                   DB_REAL(score->hub), DB_REAL(score->authority), DB_REAL(score->harmonic),
                   DB_INT(score->indegree), DB_INT(score->outdegree), DB_INT(score->bowtie)));
}

void scores_end(ScoreWriter *writer)
{
    g_free(writer);
}
