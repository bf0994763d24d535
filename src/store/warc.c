#include "store/warc.h"

bool warc_state_read(Db *db, WarcState *state)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT first, run, running, number, warcinfo, length, marked FROM warc_state",
                 DB_NO_ARGS);
    if (!db_next(db, rows))
        return false;
    *state = (WarcState){
        .first = g_strdup(db_string(rows, 0)),
        .run = g_strdup(db_string(rows, 1)),
        .running = db_int(rows, 2) != 0,
        .number = db_int(rows, 3),
        .warcinfo = g_strdup(db_string(rows, 4)),
        .length = db_int(rows, 5),
        .marked = db_int(rows, 6) != 0,
    };
    return true;
}

void warc_state_write(Db *db, const WarcState *state)
{
    db_run(db,
           "REPLACE INTO warc_state (rowid, first, run, running, number, warcinfo, length, marked)"
           " VALUES (1, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_TEXT(state->first), DB_TEXT(state->run), DB_INT(state->running),
                   DB_INT(state->number), DB_TEXT(state->warcinfo), DB_INT(state->length),
                   DB_INT(state->marked)));
}

void warc_state_clear(WarcState *state)
{
    g_free(state->first);
    g_free(state->run);
    g_free(state->warcinfo);
    *state = (WarcState){0};
}

void warc_index_add(Db *db, Span line)
{
    db_run(db, "INSERT INTO warc_index VALUES (?)", DB_ARGS(DB_SPAN(line)));
}

void warc_index_empty(Db *db)
{
    db_run(db, "DELETE FROM warc_index", DB_NO_ARGS);
}

int64_t warc_index_size(Db *db)
{
    return db_scalar(db, "SELECT sum(length(CAST(line AS BLOB)) + 1) FROM warc_index", DB_NO_ARGS);
}

void warc_index_each(Db *db, void (*on_line)(Span line, void *user), void *user)
{
    g_autoptr(DbRows) rows = db_query(db, "SELECT line FROM warc_index ORDER BY line", DB_NO_ARGS);
    while (db_next(db, rows))
        on_line(db_text(rows, 0), user);
}

bool warc_copies_has(Db *db, UrlId id)
{
    return db_scalar(db, "SELECT 1 FROM warc_copy WHERE id = ?", DB_ARGS(DB_INT(id))) != 0;
}

static bool read_copy(Db *db, DbRows *rows, WarcCopyFn *on_copy, void *user)
{
    if (!db_next(db, rows))
        return false;
    const WarcCopy copy = {db_string(rows, 0), db_string(rows, 1), db_string(rows, 2),
                           db_text(rows, 3).data};
    on_copy(&copy, user);
    return true;
}

bool warc_copies_read(Db *db, UrlId id, WarcCopyFn *on_copy, void *user)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT record, date, digest, url FROM warc_copy WHERE id = ?", DB_ARGS(DB_INT(id)));
    return read_copy(db, rows, on_copy, user);
}

void warc_copies_write(Db *db, UrlId id, const WarcCopy *copy)
{
    db_run(db, "REPLACE INTO warc_copy VALUES (?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_TEXT(copy->record), DB_TEXT(copy->date), DB_TEXT(copy->digest),
                   DB_TEXT(copy->url)));
}

bool warc_bodies_read(Db *db, const char *digest, const char *form, WarcCopyFn *on_copy, void *user)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT record, date, digest, url FROM warc_body WHERE digest = ? AND form = ?",
        DB_ARGS(DB_TEXT(digest), DB_TEXT(form)));
    return read_copy(db, rows, on_copy, user);
}

void warc_bodies_write(Db *db, const char *form, const WarcCopy *copy)
{
    db_run(db, "REPLACE INTO warc_body VALUES (?, ?, ?, ?, ?)",
           DB_ARGS(DB_TEXT(copy->digest), DB_TEXT(form), DB_TEXT(copy->record), DB_TEXT(copy->date),
                   DB_TEXT(copy->url)));
}

void warc_copies_drop(Db *db, UrlId id)
{
    db_run(db, "DELETE FROM warc_copy WHERE id = ?", DB_ARGS(DB_INT(id)));
}

void warc_copies_empty(Db *db)
{
    db_run(db, "DELETE FROM warc_copy", DB_NO_ARGS);
    db_run(db, "DELETE FROM warc_body", DB_NO_ARGS);
}

DbRows *warc_pages_list(Db *db)
{
    return db_query(db,
                    "SELECT url, strftime('%Y-%m-%dT%H:%M:%fZ', fetched_at / 1e6, 'unixepoch'),"
                    " coalesce(title, url) FROM html_page CROSS JOIN response USING (id)"
                    " ORDER BY depth IS NULL, depth, url",
                    DB_NO_ARGS);
}
