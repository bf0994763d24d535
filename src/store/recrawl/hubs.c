#include "store/recrawl/hubs.h"

#define IS_UNREAD_FEED                                                                             \
    "a.status / 100 = 2 AND instr(?1, ' ' || a.content_type || ' ')"                               \
    " AND NOT EXISTS (SELECT 1 FROM websub_topic WHERE id = a.id)"

void hubs_write(Db *db, UrlId id, const char *hub, const char *topic)
{
    db_run(db, "REPLACE INTO websub_topic VALUES (?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_TEXT(hub), DB_TEXT(topic)));
}

void hubs_forget(Db *db, UrlId id)
{
    db_run(db, "DELETE FROM websub_topic WHERE id = ?", DB_ARGS(DB_INT(id)));
}

void hubs_each(Db *db, bool (*on_topic)(const char *hub, const char *topic, void *user), void *user)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT hub, topic FROM websub_topic NOT INDEXED WHERE hub IS NOT NULL ORDER BY id",
        DB_NO_ARGS);
    while (db_next(db, rows) && on_topic(db_string(rows, 0), db_string(rows, 1), user))
        continue;
}

static GPtrArray *collect_urls(Db *db, DbRows *rows)
{
    GPtrArray *urls = g_ptr_array_new_with_free_func(g_free);
    while (db_next(db, rows))
        g_ptr_array_add(urls, g_strdup(db_string(rows, 0)));
    return urls;
}

GPtrArray *hubs_pages_of(Db *db, const char *hub, const char *topic, int limit)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT u.url FROM websub_topic t JOIN response a USING (id) JOIN url u USING (id)"
                 " WHERE t.hub = ? AND t.topic = ? AND a.status / 100 = 2 LIMIT ?",
                 DB_ARGS(DB_TEXT(hub), DB_TEXT(topic), DB_INT(limit)));
    return collect_urls(db, rows);
}

GPtrArray *hubs_unread_feeds(Db *db, const char *types, int limit)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT u.url FROM response a CROSS JOIN url u USING (id) WHERE " IS_UNREAD_FEED
                 " AND NOT u.flags & ?2 ORDER BY a.id LIMIT ?3",
                 DB_ARGS(DB_TEXT(types), DB_INT(URL_PROBED), DB_INT(limit)));
    return collect_urls(db, rows);
}

GPtrArray *hubs_skipped_feeds(Db *db, int limit)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT url FROM url WHERE reason = 'resource' ORDER BY id LIMIT ?",
                 DB_ARGS(DB_INT(limit)));
    return collect_urls(db, rows);
}

bool hubs_is_unread_feed(Db *db, const char *types, UrlId id)
{
    return db_scalar(db, "SELECT 1 FROM response a WHERE a.id = ?2 AND " IS_UNREAD_FEED,
                     DB_ARGS(DB_TEXT(types), DB_INT(id))) != 0;
}
