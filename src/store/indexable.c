#include "store/indexable.h"

#include "store/link_list.h"

struct Indexable {
    Db *db;
    DbRows *rows;
    GArray *links;
};

Indexable *indexable_open(Db *db)
{
    Indexable *pages = g_new(Indexable, 1);
    pages->db = db;
    pages->links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    pages->rows = db_query(db,
                           "SELECT u.id, u.url FROM url u CROSS JOIN answer a ON a.id = u.id"
                           " WHERE a.status = 200 AND NOT a.noindex AND u.flags & ? = 0"
                           "  AND a.content_type IN ('text/html', 'application/xhtml+xml')"
                           " ORDER BY u.url",
                           DB_ARGS(DB_INT(URL_SITEMAP | URL_PROBED)));
    return pages;
}

void indexable_free(Indexable *pages)
{
    db_rows_end(pages->rows);
    g_array_unref(pages->links);
    g_free(pages);
}

static bool defers_to_another_url(Indexable *pages, UrlId id)
{
    link_list_read(pages->db, id, pages->links);
    for (guint i = 0; i < pages->links->len; i++) {
        const StoredLink *link = &g_array_index(pages->links, StoredLink, i);
        if (link->kind == LINK_CANONICAL)
            return link->target != id;
    }
    return false;
}

Span indexable_next(Indexable *pages)
{
    while (db_next(pages->db, pages->rows))
        if (!defers_to_another_url(pages, (UrlId)db_int(pages->rows, 0)))
            return db_text(pages->rows, 1);
    return (Span){0};
}
