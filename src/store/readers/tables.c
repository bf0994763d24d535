#include "store/readers/tables.h"

const char *const reader_tables[] = {
#define TABLE(name) #name,
#include "store/readers/tables.def"
#undef TABLE
    NULL,
};

static const char *const deletions[] = {
#define TABLE(name) "DELETE FROM " #name " WHERE id = ?",
#include "store/readers/tables.def"
#undef TABLE
};

void reader_tables_forget(Db *db, UrlId id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(deletions); i++)
        db_run(db, deletions[i], DB_ARGS(DB_INT(id)));
}

char *reader_tables_names(Db *db, UrlId id)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT names FROM response LEFT JOIN page_readers USING (id)"
                                      " WHERE id = ? AND text_digest IS NOT NULL",
                                      DB_ARGS(DB_INT(id)));
    return db_next(db, rows) ? g_strdup(db_string(rows, 0)) : NULL;
}

void reader_tables_note_names(Db *db, UrlId id, Span names)
{
    db_run(db, "INSERT OR FAIL INTO page_readers VALUES (?, ?)",
           DB_ARGS(DB_INT(id), DB_SPAN(names)));
}
