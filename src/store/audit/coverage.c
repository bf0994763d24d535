#include "store/audit/coverage.h"

static GPtrArray *sentences(Db *db, const char *sql)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(DbRows) rows = db_query(db, sql, DB_NO_ARGS);
    while (db_next(db, rows))
        g_ptr_array_add(found, g_strdup(db_string(rows, 0)));
    return found;
}

GPtrArray *coverage_blind_spots(Db *db)
{
    return sentences(db, "SELECT why FROM blind_spot");
}

GPtrArray *coverage_gaps(Db *db)
{
    return sentences(db, "SELECT DISTINCT why FROM gap");
}

char *coverage_of_pages(Db *db)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT group_concat(why, ' ') FROM (SELECT why FROM blind_spot"
                 " UNION ALL SELECT why FROM gap WHERE needs & $NEEDS_PAGES)",
                 DB_NO_ARGS);
    return db_next(db, rows) ? span_dup(db_text(rows, 0)) : NULL;
}
