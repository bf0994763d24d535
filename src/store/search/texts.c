#include "store/search/texts.h"

#include "base/log.h"
#include "store/search/fts.h"

/* Followed by a condition on the id. Given ascending rowids, FTS5 writes once for many pages. */
#define SEARCHABLE_TEXTS "SELECT id, text FROM searchable CROSS JOIN page_text USING (id) WHERE "

/* Nearly all pages have an entry already, so that is asked first, and before any text is read. */
#define LACKING_TEXTS(schema)                                                                      \
    SEARCHABLE_TEXTS "id IN (SELECT id FROM response WHERE EXISTS (SELECT 1 FROM page_text)"       \
                     " AND id NOT IN (SELECT id FROM " schema                                      \
                     ".search_entry) AND +id IN (SELECT id FROM page_text)) ORDER BY id"

#define IS_NEW "id NOT IN (SELECT id FROM main.search_entry)"

/* Unlike db_text(), this spares a copy that only adds a NUL. */
static Span text_of(DbRows *row)
{
    const char *text = sqlite3_column_blob(row, 1);
    return (Span){text, (size_t)sqlite3_column_bytes(row, 1)};
}

/* The tables are the temporary ones, if there are such. Returns whether there was any text. */
static bool add_texts(Db *db, const char *sql, bool shows_progress)
{
    g_autoptr(DbRows) rows = db_query(db, sql, DB_NO_ARGS);
    uint64_t done = 0;
    for (; db_next(db, rows); done++) {
        if (shows_progress)
            log_count_now(done, 0);
        const DbValue id = DB_INT(db_int(rows, 0));
        const uint64_t before = fts_words_read();
        const Span text = text_of(rows);
        db_run(db, "INSERT OR FAIL INTO search_text (rowid, text) VALUES (?, ?)",
               DB_ARGS(id, DB_SPAN(text)));
        db_run(db, "INSERT OR FAIL INTO search_entry VALUES (?, ?, ?)",
               DB_ARGS(id, DB_INT(fts_words_read() - before), DB_INT(text.length > FTS_MAX_TEXT)));
    }
    return done > 0;
}

/* Removes the texts that were deleted from the index. A page that was fetched again with the same
 * text keeps its entry. */
static void remove_departed(Db *db)
{
    db_script(db, "INSERT INTO search_entry SELECT id, words, is_cut FROM search_departure d"
                  " WHERE text = (SELECT text FROM page_text WHERE id = d.id);"
                  "INSERT INTO search_text (search_text, rowid, text)"
                  " SELECT 'delete', id, text FROM search_departure WHERE " IS_NEW " ORDER BY id;"
                  "DELETE FROM search_departure");
}

bool search_texts_are_stale(Db *db)
{
    return db_scalar(db, "SELECT EXISTS (SELECT 1 FROM search_departure)", DB_NO_ARGS);
}

static void open_for_writing(Db *db)
{
    fts_prepare(db);
    if (!db_scalar(db, "SELECT count(*) FROM sqlite_schema WHERE name = 'search_text'", DB_NO_ARGS))
        fts_create(db, "main", "search_text", "text");
    if (search_texts_are_stale(db))
        remove_departed(db);
}

void search_texts_flush(Db *db)
{
    if (!db_scalar(db, "SELECT EXISTS (SELECT 1 FROM search_arrival)", DB_NO_ARGS) &&
        !search_texts_are_stale(db))
        return;
    open_for_writing(db);
    add_texts(db,
              SEARCHABLE_TEXTS "id IN (SELECT id FROM search_arrival) AND " IS_NEW " ORDER BY id",
              false);
    db_run(db, "DELETE FROM search_arrival", DB_NO_ARGS);
}

void search_texts_complete(Db *db)
{
    log_step("indexing text");
    open_for_writing(db);
    add_texts(db, LACKING_TEXTS("main"), true);
    db_run(db, "DELETE FROM search_arrival", DB_NO_ARGS);
}

bool search_texts_supplement(Db *db, bool from_nothing)
{
    log_step("indexing text");
    db_script(db, "DROP TABLE IF EXISTS temp.search_text; DROP TABLE IF EXISTS temp.search_entry;"
                  "CREATE TABLE temp.search_entry (id INTEGER PRIMARY KEY, words, is_cut);");
    fts_create(db, "temp", "search_text", "text");
    if (!from_nothing)
        db_script(db, "INSERT INTO temp.search_entry SELECT * FROM main.search_entry");
    return add_texts(db, LACKING_TEXTS("temp"), true);
}
