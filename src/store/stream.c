#include "store/stream.h"

/* A trigger sees every way in which a response is stored, a recrawl's included. */
void stream_queue_start(Db *db)
{
    db_script(db, "CREATE TEMP TRIGGER response_streams AFTER INSERT ON main.response BEGIN"
                  " INSERT INTO stream_queue (id) VALUES (new.id); END");
}

int64_t stream_queue_last(Db *db)
{
    return db_scalar(db, "SELECT max(position) FROM stream_queue", DB_NO_ARGS);
}

UrlId stream_queue_next(Db *db, int64_t *position)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT position, id FROM stream_queue WHERE position > ? ORDER BY position LIMIT 1",
        DB_ARGS(DB_INT(*position)));
    if (!db_next(db, rows))
        return 0;
    *position = db_int(rows, 0);
    return (UrlId)db_int(rows, 1);
}

void stream_queue_drop_through(Db *db, int64_t position)
{
    db_run(db, "DELETE FROM stream_queue WHERE position <= ?", DB_ARGS(DB_INT(position)));
}

DbRows *stream_page_fields(Db *db, UrlId id)
{
    return db_query(db,
                    "SELECT * FROM pages WHERE id = ?1 AND state = 'fetched'"
                    " AND NOT (SELECT flags FROM url WHERE id = ?1) & $URL_PROBED",
                    DB_ARGS(DB_INT(id)));
}

DbRows *stream_page_content(Db *db, UrlId id)
{
    return db_query(db,
                    "SELECT language, coalesce(text, iif(c.id, '', NULL)) AS text, markdown"
                    " FROM (SELECT ?1 AS id) p LEFT JOIN page_content c ON c.id = p.id"
                    " LEFT JOIN page_text t ON t.id = p.id",
                    DB_ARGS(DB_INT(id)));
}

DbRows *stream_page_extracts(Db *db, UrlId id, const char *name)
{
    return db_query(db, "SELECT value FROM page_extract WHERE id = ? AND name = ? ORDER BY ordinal",
                    DB_ARGS(DB_INT(id), DB_TEXT(name)));
}
