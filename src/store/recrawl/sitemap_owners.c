#include "store/recrawl/sitemap_owners.h"

bool sitemap_owners_add(Db *db, UrlId sitemap, const char *origin)
{
    return db_run(db, "INSERT OR IGNORE INTO sitemap_owner VALUES (?, ?)",
                  DB_ARGS(DB_INT(sitemap), DB_TEXT(origin))) > 0;
}

GPtrArray *sitemap_owners_read(Db *db, UrlId sitemap)
{
    GPtrArray *origins = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(DbRows) rows = db_query(db, "SELECT origin FROM sitemap_owner WHERE sitemap = ?",
                                      DB_ARGS(DB_INT(sitemap)));
    while (db_next(db, rows))
        g_ptr_array_add(origins, g_strdup(db_string(rows, 0)));
    return origins;
}

void sitemap_owners_list_named(Db *db, const char *origin, GArray *sitemaps)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT sitemap FROM sitemap_owner CROSS JOIN url"
                                      " ON id = sitemap WHERE origin = ? AND hops = 0",
                                      DB_ARGS(DB_TEXT(origin)));
    while (db_next(db, rows)) {
        const UrlId id = (UrlId)db_int(rows, 0);
        g_array_append_val(sitemaps, id);
    }
}

int64_t sitemap_owners_remove(Db *db, UrlId sitemap, const char *origin)
{
    db_run(db, "DELETE FROM sitemap_owner WHERE sitemap = ? AND origin = ?",
           DB_ARGS(DB_INT(sitemap), DB_TEXT(origin)));
    return db_scalar(db, "SELECT count(*) FROM sitemap_owner WHERE sitemap = ?",
                     DB_ARGS(DB_INT(sitemap)));
}
