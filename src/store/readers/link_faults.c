#include "store/readers/link_faults.h"

void page_bad_href_write(Db *db, UrlId id, Span href, HrefFault fault)
{
    db_run(db, "INSERT OR IGNORE INTO page_bad_href VALUES (?, substr(?, 1, ?), ?)",
           DB_ARGS(DB_INT(id), DB_SPAN(href), DB_INT(BAD_HREF_MAX_LENGTH), DB_INT(fault)));
}

void absent_sibling_write(Db *db, UrlId page, const AbsentSibling *sibling)
{
    db_run(db, "INSERT OR REPLACE INTO page_absent_sibling VALUES (?, ?, ?, ?, ?, ?, ?)",
           DB_ARGS(DB_INT(page), DB_SPAN(sibling->url), DB_INT(sibling->status),
                   DB_SPAN(sibling->location), DB_INT_OR_NULL(sibling->size),
                   DB_INT_OR_NULL(sibling->text_digest), DB_SPAN(sibling->title)));
}

void absent_siblings_read(Db *db, GHashTable *pages)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT host, id FROM page_absent_sibling CROSS JOIN url USING (id)", DB_NO_ARGS);
    while (db_next(db, rows))
        g_hash_table_insert(pages, GUINT_TO_POINTER(db_int(rows, 0)),
                            GUINT_TO_POINTER(db_int(rows, 1)));
}
