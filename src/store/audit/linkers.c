#include "store/audit/linkers.h"

#include "base/hash.h"
#include "store/audit/link_subsets.h"
#include "store/audit/report_query.h"

static void linkers_free(gpointer data)
{
    Linkers *linkers = data;
    g_ptr_array_unref(linkers->pages);
    g_free(linkers);
}

static Linkers *add_target(Db *db, GHashTable *found, UrlId id)
{
    Linkers *linkers = g_new(Linkers, 1);
    *linkers = (Linkers){.pages = g_ptr_array_new_with_free_func(g_free)};
    char *url = report_query_url(db, id);
    g_hash_table_insert(found, url ? url : g_strdup(""), linkers);
    return linkers;
}

static void read_linkers(Db *db, GHashTable *found)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT DISTINCT target, source FROM link_to_sought"
                                      " WHERE kind != $LINK_REDIRECT ORDER BY 1, 2",
                                      DB_NO_ARGS);
    Linkers *linkers = NULL;
    for (int64_t target = 0; db_next(db, rows); target = db_int(rows, 0)) {
        if (!linkers || db_int(rows, 0) != target)
            linkers = add_target(db, found, (UrlId)db_int(rows, 0));
        if (linkers->total++ < LINKERS_KEPT)
            g_ptr_array_add(linkers->pages, report_query_url(db, (UrlId)db_int(rows, 1)));
    }
}

GHashTable *linkers_find(Db *db, const GPtrArray *urls)
{
    GHashTable *found = g_hash_table_new_full(hash_string, g_str_equal, g_free, linkers_free);
    db_script(db, "CREATE TEMP TABLE sought (id INTEGER PRIMARY KEY)");
    for (guint i = 0; i < urls->len; i++)
        db_run(db, "INSERT OR IGNORE INTO sought SELECT id FROM url WHERE url = ?",
               DB_ARGS(DB_TEXT(urls->pdata[i])));
    link_subset_create(db, "sought");
    read_linkers(db, found);
    link_subset_drop(db, "sought");
    db_script(db, "DROP TABLE sought");
    return found;
}
