#include "store/responses.h"

#include "base/hash.h"
#include "store/readers/tables.h"
#include "store/recrawl/failing.h"

enum {
    BIT_NOINDEX = 1,
    BIT_NOFOLLOW = 2
};

static DbValue directives_value(Directives directives)
{
    return DB_INT((directives.noindex ? BIT_NOINDEX : 0) |
                  (directives.nofollow ? BIT_NOFOLLOW : 0));
}

void responses_write(Db *db, UrlId id, const StoredResponse *stored)
{
    db_run(db, "INSERT OR FAIL INTO response VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(stored->status), DB_INT(stored->fetched_at),
                   DB_INT(stored->duration), DB_SPAN(stored->content_type),
                   stored->size < 0 ? DB_NULL : DB_INT(stored->size),
                   DB_INT_OR_NULL(stored->redirect), DB_INT(stored->noindex),
                   DB_INT_OR_NULL(stored->fingerprint), DB_INT(stored->precedence),
                   DB_INT_OR_NULL(stored->text_digest), DB_SPAN(stored->etag),
                   DB_SPAN(stored->last_modified), DB_INT(stored->judgement),
                   directives_value(stored->header_directives)));
}

int64_t responses_forget(Db *db, UrlId id)
{
    db_run(db, "DELETE FROM response WHERE id = ?", DB_ARGS(DB_INT(id)));
    failing_clear(db, id);
    reader_tables_forget(db, id);
    return db_scalar(db, "DELETE FROM link_list WHERE id = ? RETURNING json_array_length(links)",
                     DB_ARGS(DB_INT(id)));
}

uint64_t responses_fingerprint(Db *db, Span url)
{
    return (uint64_t)db_scalar(
        db, "SELECT fingerprint FROM url CROSS JOIN response USING (id) WHERE url = ?",
        DB_ARGS(DB_SPAN(url)));
}

void responses_confirm(Db *db, UrlId id, Usec now)
{
    db_run(db, "UPDATE OR FAIL response SET fetched_at = ? WHERE id = ?",
           DB_ARGS(DB_INT(now), DB_INT(id)));
}

void responses_set_header_directives(Db *db, UrlId id, Directives directives)
{
    db_run(db, "UPDATE response SET noindex = noindex OR ?, header_directives = ? WHERE id = ?",
           DB_ARGS(DB_INT(directives.noindex), directives_value(directives), DB_INT(id)));
}

bool responses_drop_validators(Db *db, UrlId id)
{
    return db_run(db,
                  "UPDATE response SET etag = NULL, last_modified = NULL"
                  " WHERE id = ? AND coalesce(etag, last_modified) IS NOT NULL",
                  DB_ARGS(DB_INT(id))) > 0;
}

StoredOutline responses_outline(Db *db, UrlId id)
{
    g_autoptr(DbRows) rows = db_query(
        db,
        "SELECT size, (SELECT json_array_length(links) FROM link_list WHERE id = ?1), text_digest,"
        " (SELECT title FROM page_title WHERE id = ?1), (SELECT url FROM url WHERE id = redirect),"
        " header_directives, status / 100 = 2, content_type, status, noindex,"
        " redirect IN (SELECT id FROM response), fetched_at FROM response WHERE id = ?1",
        DB_ARGS(DB_INT(id)));
    if (!db_next(db, rows))
        return (StoredOutline){0};
    return (StoredOutline){
        .status = (int)db_int(rows, 8),
        .fetched_at = db_int(rows, 11),
        .noindex = db_int(rows, 9) != 0,
        .redirects_to_fetched = db_int(rows, 10) != 0,
        .size = db_int(rows, 0),
        .links = db_int(rows, 1),
        .text_digest = (uint64_t)db_int(rows, 2),
        .title_digest = hash_fingerprint(span_of(db_string(rows, 3))),
        .type_digest = db_int(rows, 6) ? hash_fingerprint(span_of(db_string(rows, 7))) : 0,
        .redirect_digest = db_is_null(rows, 4) ? 0 : hash_fingerprint(db_text(rows, 4)),
        .header_directives = {.noindex = db_int(rows, 5) & BIT_NOINDEX,
                              .nofollow = db_int(rows, 5) & BIT_NOFOLLOW},
    };
}

/* `place` with any query sorts below place + "@", since '@' follows '?' in ASCII. */
bool responses_know_gate(Db *db, Span place)
{
    return db_scalar(db,
                     "SELECT 1 FROM (SELECT id, hops, flags FROM url WHERE url = ?1 UNION ALL"
                     "  SELECT id, hops, flags FROM url WHERE url >= ?1 || '?' AND url < ?1 || '@'"
                     "  LIMIT 20) CROSS JOIN response USING (id)"
                     " WHERE hops > 0 AND NOT flags & $URL_SEED AND redirect IS NOT NULL",
                     DB_ARGS(DB_SPAN(place)));
}

uint64_t responses_digest(Db *db, UrlId id, int *status)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT status, iif(status / 100 = 2, json_array(content_type, title, noindex,"
                 " coalesce(text_digest, json_array(size, etag))), '')"
                 " FROM response LEFT JOIN page_title USING (id) WHERE id = ?",
                 DB_ARGS(DB_INT(id)));
    const bool found = db_next(db, rows);
    *status = found ? (int)db_int(rows, 0) : 0;
    return found ? hash_fingerprint(db_text(rows, 1)) : 0;
}

Validators responses_validators(Db *db, UrlId id)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT etag, last_modified FROM response WHERE id = ? AND status / 100 = 2",
                 DB_ARGS(DB_INT(id)));
    if (!db_next(db, rows))
        return (Validators){0};
    return (Validators){span_dup(db_text(rows, 0)), span_dup(db_text(rows, 1))};
}

void validators_clear(Validators *validators)
{
    g_free(validators->etag);
    g_free(validators->last_modified);
}
