#include "store/link_rows.h"

/* The queries stay on their latest rows, which hold the text that was handed out. */
struct LinkRows {
    Db *db;
    DbRows *pages;
    DbRows *url;
    DbRows *label;
};

LinkRows *link_rows_open(Db *db)
{
    LinkRows *rows = g_new0(LinkRows, 1);
    rows->db = db;
    rows->pages = db_query(db,
                           "SELECT u.url, l.target_bits, l.links"
                           " FROM url u CROSS JOIN link_list l ON l.id = u.id ORDER BY u.url",
                           DB_NO_ARGS);
    return rows;
}

void link_rows_free(LinkRows *rows)
{
    db_rows_end(rows->pages);
    db_rows_end(rows->url);
    db_rows_end(rows->label);
    g_free(rows);
}

bool link_rows_next_page(LinkRows *rows, Span *source, GArray *links)
{
    if (!db_next(rows->db, rows->pages))
        return false;
    *source = db_text(rows->pages, 0);
    link_list_unpack(db_int(rows->pages, 1), db_text(rows->pages, 2), links);
    return true;
}

Span link_rows_url(LinkRows *rows, UrlId id)
{
    db_rows_end(rows->url);
    rows->url =
        db_query(rows->db, "SELECT url AS target FROM url WHERE id = ?", DB_ARGS(DB_INT(id)));
    return db_next(rows->db, rows->url) ? db_text(rows->url, 0) : (Span){0};
}

LinkLabel link_rows_label(LinkRows *rows, LabelId id)
{
    db_rows_end(rows->label);
    rows->label =
        db_query(rows->db, "SELECT anchor, rel FROM label WHERE id = ?", DB_ARGS(DB_INT(id)));
    if (!db_next(rows->db, rows->label))
        return (LinkLabel){SPAN(""), SPAN("")};
    return (LinkLabel){db_text(rows->label, 0), db_text(rows->label, 1)};
}
