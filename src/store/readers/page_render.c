#include "store/readers/page_render.h"

void page_render_write(Db *db, UrlId id, const PageRender *row)
{
    db_run(db, "REPLACE INTO page_render VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(row->rendered), DB_TEXT(row->problem),
                   DB_BLOB(row->script_links), DB_INT(row->was_shell), DB_INT(row->says_not_found),
                   DB_TEXT(row->sent_title), DB_TEXT(row->sent_canonical),
                   DB_TEXT(row->sent_robots)));
}

bool page_render_is_needed(Db *db, UrlId id)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT 1 FROM page_render WHERE id = ?1 UNION ALL SELECT 1 FROM shell WHERE id = ?1",
        DB_ARGS(DB_INT(id)));
    return db_next(db, rows);
}
