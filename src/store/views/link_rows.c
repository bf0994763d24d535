#include "store/views/link_rows.h"

#include "store/url_index.h"

DbRows *link_rows_pages(Db *db)
{
    return url_index_query_sorted(db, "SELECT u.url, l.target_bits, l.links,"
                                      " (SELECT script_links FROM page_render WHERE id = l.id)"
                                      " FROM sorted u CROSS JOIN link_list l ON l.id = u.id");
}

DbRows *link_rows_urls(Db *db)
{
    return db_query(db, "SELECT id, url FROM url ORDER BY id", DB_NO_ARGS);
}

DbRows *link_rows_anchors(Db *db)
{
    return db_query(db, "SELECT id, anchor, rel FROM anchor ORDER BY id", DB_NO_ARGS);
}
