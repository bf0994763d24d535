#include "store/responses.h"

#include "base/hash.h"
#include "store/readers/tables.h"

void responses_write(Db *db, UrlId id, const StoredResponse *stored)
{
    db_run(db, "INSERT OR FAIL INTO response VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(stored->status), DB_INT(stored->fetched_at),
                   DB_INT(stored->duration), DB_SPAN(stored->content_type),
                   stored->size < 0 ? DB_NULL : DB_INT(stored->size),
                   DB_INT_OR_NULL(stored->redirect), DB_INT(stored->noindex),
                   DB_INT_OR_NULL(stored->fingerprint), DB_INT(stored->precedence),
                   DB_INT_OR_NULL(stored->text_digest), DB_SPAN(stored->etag),
                   DB_SPAN(stored->last_modified)));
}

int64_t responses_forget(Db *db, UrlId id)
{
    db_run(db, "DELETE FROM response WHERE id = ?", DB_ARGS(DB_INT(id)));
    reader_tables_forget(db, id);
    return db_scalar(db, "DELETE FROM link_list WHERE id = ? RETURNING json_array_length(links)",
                     DB_ARGS(DB_INT(id)));
}

void responses_confirm(Db *db, UrlId id, Usec now)
{
    db_run(db, "UPDATE OR FAIL response SET fetched_at = ? WHERE id = ?",
           DB_ARGS(DB_INT(now), DB_INT(id)));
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
