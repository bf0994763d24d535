#include "store/recrawl/revisits.h"

#define CHANGE_MEMORY DAYS(30)

enum {
    HISTORY_WORDS = sizeof(ChangeHistory) / sizeof(uint32_t)
};

typedef union {
    ChangeHistory history;
    uint32_t words[HISTORY_WORDS];
} PackedHistory;

/* Its own inverse. */
static PackedHistory to_little_endian(PackedHistory packed)
{
    for (size_t i = 0; i < HISTORY_WORDS; i++)
        packed.words[i] = GUINT32_TO_LE(packed.words[i]);
    return packed;
}

static ChangeHistory history_in(DbRows *rows, int column)
{
    PackedHistory packed = {0};
    const void *bytes = sqlite3_column_blob(rows, column);
    if (sqlite3_column_bytes(rows, column) == sizeof packed)
        memcpy(&packed, bytes, sizeof packed);
    return to_little_endian(packed).history;
}

static DbValue history_value(const PackedHistory *packed)
{
    return DB_BLOB(((Span){(const char *)packed, sizeof *packed}));
}

bool revisits_read(Db *db, UrlId id, Revisit *revisit)
{
    g_autoptr(DbRows) rows = db_query(
        db,
        "SELECT due, hinted, visited_at, visits, importance, rate, history, failures,"
        " failing_since, coalesce(tried_at, (SELECT fetched_at FROM response WHERE id = ?1))"
        " FROM (SELECT 1) LEFT JOIN revisit ON id = ?1",
        DB_ARGS(DB_INT(id)));
    const bool has_row = db_next(db, rows);
    if (!has_row || db_is_null(rows, 3)) {
        const Usec fetched_at = has_row ? db_int(rows, 9) : 0;
        *revisit = (Revisit){.id = id,
                             .visited_at = fetched_at,
                             .tried_at = fetched_at,
                             .visits = fetched_at != 0,
                             .outlook = {1, CHANGE_RATE_UNKNOWN}};
        return false;
    }
    *revisit = (Revisit){
        .id = id,
        .is_stored = true,
        .due = db_int(rows, 0),
        .hinted = db_int(rows, 1) != 0,
        .visited_at = db_int(rows, 2),
        .visits = db_int(rows, 3),
        .outlook = {db_real(rows, 4), db_real(rows, 5)},
        .history = history_in(rows, 6),
        .failures = db_int(rows, 7),
        .failing_since = db_int(rows, 8),
        .tried_at = db_int(rows, 9),
    };
    return true;
}

/* Not REPLACE, for which SQLite would first copy every page that it touches to a journal. */
void revisits_write(Db *db, const Revisit *revisit)
{
    const PackedHistory packed = to_little_endian((PackedHistory){revisit->history});
    const DbValue values[] = {DB_INT(revisit->id),
                              DB_INT_OR_NULL(revisit->due),
                              DB_INT(revisit->hinted),
                              DB_INT(revisit->visited_at),
                              DB_INT(revisit->visits),
                              DB_REAL(revisit->outlook.importance),
                              DB_REAL(revisit->outlook.rate),
                              revisit->visits > 1 ? history_value(&packed) : DB_NULL,
                              DB_INT(revisit->failures),
                              DB_INT(revisit->failing_since),
                              DB_INT(revisit->tried_at)};
    db_run(db,
           revisit->is_stored
               ? "UPDATE OR FAIL revisit SET due = ?2, hinted = ?3, visited_at = ?4, visits = ?5,"
                 " importance = ?6, rate = ?7, history = ?8, failures = ?9, failing_since = ?10,"
                 " tried_at = ?11 WHERE id = ?1"
               : "INSERT OR FAIL INTO revisit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           values, G_N_ELEMENTS(values));
}

void revisits_forget(Db *db, UrlId id)
{
    db_run(db, "DELETE FROM revisit WHERE id = ?", DB_ARGS(DB_INT(id)));
}

Usec revisits_first_due(Db *db, UrlId *id)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT due, id FROM revisit WHERE due IS NOT NULL ORDER BY due LIMIT 1", DB_NO_ARGS);
    if (!db_next(db, rows))
        return USEC_NEVER;
    *id = (UrlId)db_int(rows, 1);
    return db_int(rows, 0);
}

ChangeHistory revisits_read_folder(Db *db, const char *folder)
{
    g_autoptr(DbRows) rows = db_query(db, "SELECT history FROM folder_history WHERE folder = ?",
                                      DB_ARGS(DB_TEXT(folder)));
    return db_next(db, rows) ? history_in(rows, 0) : (ChangeHistory){0};
}

void revisits_write_folder(Db *db, const char *folder, const ChangeHistory *history)
{
    const PackedHistory packed = to_little_endian((PackedHistory){*history});
    db_run(db, "REPLACE INTO folder_history VALUES (?, ?)",
           DB_ARGS(DB_TEXT(folder), history_value(&packed)));
}

const char *change_kind_name(ChangeKind kind)
{
    static const char *const names[CHANGE_KINDS] = {"added", "modified", "gone"};
    return names[kind];
}

void changes_add(Db *db, UrlId id, Usec at, ChangeKind kind)
{
    db_run(db,
           "DELETE FROM change WHERE url = ?1 AND at < ?2"
           " AND at > (SELECT min(at) FROM change WHERE url = ?1)",
           DB_ARGS(DB_INT(id), DB_INT(at - CHANGE_MEMORY)));
    db_run(db, "INSERT INTO change (url, at, kind) VALUES (?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(at), DB_TEXT(change_kind_name(kind))));
}

bool changes_last_is_gone(Db *db, UrlId id)
{
    return db_scalar(db,
                     "SELECT kind = ? FROM change WHERE url = ? ORDER BY at DESC, id DESC LIMIT 1",
                     DB_ARGS(DB_TEXT(change_kind_name(CHANGE_GONE)), DB_INT(id)));
}

void changes_withdraw_last(Db *db, UrlId id)
{
    db_run(db, "DELETE FROM change WHERE id = (SELECT max(id) FROM change WHERE url = ?)",
           DB_ARGS(DB_INT(id)));
}

/* Ids follow time, so the count ends at the first change that is too old. */
void changes_count(Db *db, Usec since, int64_t counts[CHANGE_KINDS])
{
    memset(counts, 0, CHANGE_KINDS * sizeof *counts);
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT at, kind FROM change ORDER BY id DESC LIMIT 1000000", DB_NO_ARGS);
    while (db_next(db, rows) && db_int(rows, 0) >= since)
        for (int kind = 0; kind < CHANGE_KINDS; kind++)
            counts[kind] +=
                span_equal(db_text(rows, 1), span_of(change_kind_name((ChangeKind)kind)));
}

static const DbMetaField summary_fields[] = {
    {"plan_made_at", offsetof(RevisitSummary, made_at)},
    {"plan_budget", offsetof(RevisitSummary, budget)},
    {"plan_base_pages", offsetof(RevisitSummary, pages[LAYER_BASE])},
    {"plan_daily_pages", offsetof(RevisitSummary, pages[LAYER_DAILY])},
    {"plan_real_time_pages", offsetof(RevisitSummary, pages[LAYER_REAL_TIME])},
    {"plan_freshness_ppm", offsetof(RevisitSummary, freshness_ppm)},
    {0},
};

RevisitSummary revisits_read_summary(Db *db)
{
    RevisitSummary summary = {0};
    db_read_meta_fields(db, summary_fields, &summary);
    return summary;
}

void revisits_write_summary(Db *db, const RevisitSummary *summary)
{
    db_write_meta_fields(db, summary_fields, summary);
}
