#include "store/diff/url_record.h"

/* A longer chain is broken, and is never followed. This only bounds a damaged file. */
#define MAX_HOPS 21

struct UrlRecords {
    Db *db;
    GHashTable *broken;     /* from a UrlId to its outcome, an interned string */
    GHashTable *no_verdict; /* likewise */
};

#define RECORD_QUERY                                                                               \
    "SELECT u.id, u.url, coalesce(a.status, u.reason, 'queued'), a.status / 100, a.redirect,"      \
    " u.flags & $URL_PROBED, coalesce(u.depth, -1), a.judgement = $JUDGEMENT_WHOLE, a.noindex,"    \
    " t.title, (SELECT url FROM url WHERE id = (SELECT canonical FROM link_list WHERE id = "       \
    "u.id)),"                                                                                      \
    " a.text_digest, t.body_digest"                                                                \
    " FROM url u LEFT JOIN response a ON a.id = u.id LEFT JOIN page_title t ON t.id = u.id"        \
    " WHERE u.reason IS NOT 'unlinked' AND "

enum {
    COLUMN_ID,
    COLUMN_URL,
    COLUMN_OUTCOME,
    COLUMN_STATUS_CLASS,
    COLUMN_REDIRECT,
    COLUMN_IS_PROBE,
    COLUMN_DEPTH,
    COLUMN_IS_WHOLE,
    COLUMN_NOINDEX,
    COLUMN_TITLE,
    COLUMN_CANONICAL,
    COLUMN_TEXT_DIGEST,
    COLUMN_BODY_DIGEST,
};

void url_record_clear(UrlRecord *record)
{
    g_free(record->url);
    g_free(record->outcome);
    g_free(record->title);
    g_free(record->canonical);
}

static GHashTable *read_outcomes(Db *db, const char *sql)
{
    GHashTable *outcomes = g_hash_table_new(NULL, NULL);
    g_autoptr(DbRows) rows = db_query(db, sql, DB_NO_ARGS);
    while (db_next(db, rows))
        g_hash_table_insert(outcomes, GUINT_TO_POINTER((UrlId)db_int(rows, 0)),
                            (gpointer)g_intern_string(db_string(rows, 1)));
    return outcomes;
}

UrlRecords *url_records_open(Db *db)
{
    UrlRecords *records = g_new(UrlRecords, 1);
    *records = (UrlRecords){
        .db = db,
        .broken = read_outcomes(db, "SELECT id, coalesce(final_status, reason) FROM failure"
                                    " WHERE id NOT IN (SELECT id FROM guessed_seed)"),
        .no_verdict = read_outcomes(db, "SELECT id, cause FROM no_verdict"),
    };
    return records;
}

void url_records_free(UrlRecords *records)
{
    g_hash_table_unref(records->broken);
    g_hash_table_unref(records->no_verdict);
    g_free(records);
}

static void judge(const UrlRecords *records, DbRows *row, UrlRecord *record)
{
    const char *failure = g_hash_table_lookup(records->broken, GUINT_TO_POINTER(record->id));
    const char *doubt = g_hash_table_lookup(records->no_verdict, GUINT_TO_POINTER(record->id));
    if (failure || doubt) {
        record->standing = failure ? STANDING_BROKEN : STANDING_UNCHECKED;
        record->outcome = g_strdup(failure ? failure : doubt);
        return;
    }
    record->outcome = g_strdup(db_string(row, COLUMN_OUTCOME));
    if (record->redirect)
        record->standing = STANDING_REDIRECTS;
    else
        record->standing =
            db_int(row, COLUMN_STATUS_CLASS) == 2 ? STANDING_LIVE : STANDING_UNCHECKED;
}

static UrlRecord read_record(const UrlRecords *records, const char *sql, DbValue key)
{
    g_autoptr(DbRows) row = db_query(records->db, sql, &key, 1);
    if (!db_next(records->db, row))
        return (UrlRecord){.standing = STANDING_ABSENT};
    UrlRecord record = {
        .id = (UrlId)db_int(row, COLUMN_ID) & SCHEMA_MAX_ID,
        .url = g_strdup(db_string(row, COLUMN_URL)),
        .is_probe = db_int(row, COLUMN_IS_PROBE),
        .redirect = (UrlId)db_int(row, COLUMN_REDIRECT),
        .depth = db_int(row, COLUMN_DEPTH),
        .is_whole = db_int(row, COLUMN_IS_WHOLE),
        .noindex = db_int(row, COLUMN_NOINDEX),
        .title = span_dup(db_text(row, COLUMN_TITLE)),
        .canonical = span_dup(db_text(row, COLUMN_CANONICAL)),
        .text_digest = (uint64_t)db_int(row, COLUMN_TEXT_DIGEST),
        .body_digest = (uint64_t)db_int(row, COLUMN_BODY_DIGEST),
    };
    judge(records, row, &record);
    return record;
}

UrlRecord url_records_find(UrlRecords *records, const char *url)
{
    return read_record(records, RECORD_QUERY "u.url = ?", DB_TEXT(url));
}

UrlRecord url_records_get(UrlRecords *records, UrlId id)
{
    return read_record(records, RECORD_QUERY "u.id = ?", DB_INT(id));
}

UrlRecord url_records_follow(UrlRecords *records, const UrlRecord *start)
{
    UrlRecord at = url_records_get(records, start->standing == STANDING_REDIRECTS ? start->redirect
                                                                                  : start->id);
    for (int hops = 1; at.standing == STANDING_REDIRECTS && hops < MAX_HOPS; hops++) {
        const UrlId next = at.redirect;
        url_record_clear(&at);
        at = url_records_get(records, next);
    }
    return at;
}

UrlId url_records_next_asked(UrlRecords *records, UrlId after)
{
    const int64_t id =
        db_scalar(records->db,
                  "SELECT id FROM url WHERE id > ? AND state IN ($STATE_FETCHED, $STATE_FAILED)"
                  " AND flags & $URL_SITEMAP = 0 ORDER BY id LIMIT 1",
                  DB_ARGS(DB_INT(after)));
    return id <= SCHEMA_MAX_ID ? (UrlId)id : 0;
}
