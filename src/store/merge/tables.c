/* The tables that are joined row by row, each by a query of the input and a statement for the
 * output. Scores, the search index and other caches are left behind: they are made on demand. */
#include "store/merge/source.h"

#include "store/readers/tables.h"

enum {
    MAX_COLUMNS = 64
};

typedef struct {
    const char *read;
    const char *write;
} Copy;

/* In a query, url_id() gives a URL's new id, and wins() whether this input's outcome is kept. */
static const Copy copies[] = {
    {"SELECT url_id(id), status, fetched_at, duration, content_type, size, url_id(redirect),"
     " noindex, fingerprint, precedence, text_digest, etag, last_modified, judgement,"
     " header_directives"
     " FROM response WHERE wins(id)",
     "INSERT OR FAIL INTO response VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    /* merge/urls.c may have noted a later failure of the losing input. */
    {"SELECT url_id(id), since, judgement, status, cause FROM failing WHERE wins(id)",
     "INSERT INTO failing VALUES (?1, ?2, ?3, ?4, ?5)"
     " ON CONFLICT DO UPDATE SET since = min(since, ?2)"},
    {"SELECT url_id(id), due, hinted, visited_at, visits, importance, rate, history, failures,"
     " failing_since, tried_at FROM revisit WHERE wins(id)",
     "REPLACE INTO revisit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    {"SELECT url_id(url), at, kind FROM change ORDER BY id",
     "INSERT INTO change (url, at, kind) SELECT ?1, ?2, ?3"
     " WHERE NOT EXISTS (SELECT 1 FROM change WHERE url = ?1 AND at = ?2 AND kind = ?3)"},
    {"SELECT url_id(id), cause FROM doubt WHERE wins(id)", "REPLACE INTO doubt VALUES (?, ?)"},
    {"SELECT url_id(id), hub, topic FROM websub_topic WHERE wins(id)",
     "REPLACE INTO websub_topic VALUES (?, ?, ?)"},
    {"SELECT url_id(id), (SELECT json_group_array(url_id(value)) FROM json_each(entries))"
     " FROM listing WHERE wins(id)",
     "REPLACE INTO listing VALUES (?, ?)"},
    {"SELECT url_id(sitemap), origin FROM sitemap_owner",
     "INSERT OR IGNORE INTO sitemap_owner VALUES (?, ?)"},
    {"SELECT folder, history FROM folder_history",
     "INSERT OR IGNORE INTO folder_history VALUES (?, ?)"},
    {"SELECT domain, site, port, prefix, prefix_only FROM scope_rule",
     "INSERT OR IGNORE INTO scope_rule VALUES (?, ?, ?, ?, ?)"},
    {"SELECT url, bare, addresses FROM typed_seed",
     "INSERT INTO typed_seed VALUES (?, ?, ?)"
     " ON CONFLICT DO UPDATE SET addresses = coalesce(addresses, excluded.addresses)"},
    {"SELECT path, known_urls, signature, entries, finished FROM seed_list",
     "INSERT INTO seed_list VALUES (?1, ?2, ?3, ?4, ?5)"
     " ON CONFLICT DO UPDATE SET signature = ?3, entries = ?4, finished = ?5"
     " WHERE iif(signature IS ?3, (?5, ?4) > (finished, entries), finished AND NOT ?5)"},
    {"SELECT host, name, meaning FROM session_param",
     "INSERT INTO session_param VALUES (?1, ?2, ?3)"
     " ON CONFLICT DO UPDATE SET meaning = max(meaning, ?3)"},
    {"SELECT origin, fetched_at, rules FROM robots",
     "INSERT INTO robots VALUES (?1, ?2, ?3)"
     " ON CONFLICT DO UPDATE SET fetched_at = ?2, rules = ?3 WHERE ?2 > fetched_at"},
    {"SELECT origin, host, starts_at, ends_at, seen_at FROM certificate",
     "INSERT INTO certificate VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE"
     " SET starts_at = ?3, ends_at = ?4, seen_at = ?5 WHERE ?5 > seen_at"},
    /* Inputs may have counted the same pages, so their counts cannot be added. */
    {"SELECT pattern, pages, indexable, unindexable, barren, postponed, cut, sampled FROM pattern",
     "INSERT INTO pattern VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE"
     " SET pages = ?2, indexable = ?3, unindexable = ?4, barren = ?5, postponed = ?6, cut = ?7,"
     " sampled = ?8 WHERE (?7, ?2) > (cut, pages)"},
    {"SELECT digest FROM pattern_text", "INSERT OR IGNORE INTO pattern_text VALUES (?)"},
    {"SELECT key, value FROM meta WHERE key = '" META_STARTED_AT "'",
     "INSERT INTO meta VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = min(value, ?2)"},
    {"SELECT key, value FROM meta WHERE key = '" META_BYTES "'",
     "INSERT INTO meta VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = value + ?2"},
    /* After a kill, 'running' is what keeps the next run from asking any host too soon. */
    {"SELECT key, value FROM meta WHERE key IN ('" META_SEED_PASSWORD "', '" META_LAST_START "',"
     " 'running', 'unrecorded_until', 'budget_spent_until', 'lacks_bad_hrefs')",
     "INSERT INTO meta VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = max(value, ?2)"},
};

/* A host's address and state come from the input that fetched from it last. Of pauses and delays,
 * the longest holds. */
static const Copy host_copy = {
    "SELECT name, domain, address, robots, reason, last_start, not_before, crawl_delay, clock, id"
    " FROM host",
    "INSERT INTO host (name, domain, address, robots, reason, last_start, not_before, crawl_delay,"
    " clock) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE SET"
    " address = iif(?6 > last_start, coalesce(?3, address), coalesce(address, ?3)),"
    " robots = iif(?6 > last_start, coalesce(?4, robots), coalesce(robots, ?4)),"
    " reason = iif(?6 > last_start, ?5, iif(?6 = last_start, coalesce(reason, ?5), reason)),"
    " last_start = max(last_start, ?6), not_before = max(not_before, ?7),"
    " crawl_delay = max(crawl_delay, ?8), clock = max(clock, ?9) RETURNING id",
};

static DbValue column_value(DbRows *rows, int column)
{
    switch (sqlite3_column_type(rows, column)) {
    case SQLITE_INTEGER:
        return DB_INT(db_int(rows, column));
    case SQLITE_FLOAT:
        return DB_REAL(db_real(rows, column));
    case SQLITE_TEXT:
        return DB_SPAN(db_text(rows, column));
    case SQLITE_BLOB:
        return DB_BLOB(db_text(rows, column));
    default:
        return DB_NULL;
    }
}

/* Binds the row's first `columns`, and returns what the statement does. */
static int64_t write_row(Db *output, const char *sql, DbRows *rows, int columns)
{
    DbValue values[MAX_COLUMNS];
    g_assert(columns <= MAX_COLUMNS);
    for (int column = 0; column < columns; column++)
        values[column] = column_value(rows, column);
    return db_scalar(output, sql, values, (size_t)columns);
}

void merge_hosts(MergeSource *source)
{
    g_autoptr(DbRows) rows = db_query(source->input, host_copy.read, DB_NO_ARGS);
    while (db_next(source->input, rows)) {
        const int id_column = sqlite3_column_count(rows) - 1;
        const int64_t id = write_row(source->output, host_copy.write, rows, id_column);
        id_map_set(&source->hosts, db_int(rows, id_column), (HostId)id);
    }
}

static void url_id(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    const UrlId id = id_map_get(sqlite3_user_data(context), sqlite3_value_int64(values[0]));
    if (id)
        sqlite3_result_int64(context, id);
}

static void wins(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    const uint32_t entry = id_map_entry(sqlite3_user_data(context), sqlite3_value_int64(values[0]));
    sqlite3_result_int(context, (entry & ID_WINS) != 0);
}

static void copy_rows(MergeSource *source, const Copy *copy)
{
    g_autoptr(DbRows) rows = db_query(source->input, copy->read, DB_NO_ARGS);
    while (db_next(source->input, rows))
        write_row(source->output, copy->write, rows, sqlite3_column_count(rows));
}

/* Its statements are made from its columns, with url_id() around those that hold a URL's id. */
static void copy_reader_table(MergeSource *source, const char *table)
{
    g_autoptr(DbRows) rows =
        db_query(source->output,
                 "SELECT format('SELECT %s FROM %s WHERE wins(id)', group_concat(value), ?1),"
                 "       format('INSERT OR FAIL INTO %s VALUES (%s)', ?1, group_concat('?'))"
                 " FROM (SELECT format(iif(name = 'id' OR name IN (SELECT [from]"
                 "                         FROM pragma_foreign_key_list(?1) WHERE [table] = 'url'),"
                 "                     'url_id([%s])', '[%s]'), name) AS value"
                 "       FROM pragma_table_info(?1) ORDER BY cid)",
                 DB_ARGS(DB_TEXT(table)));
    if (db_next(source->output, rows))
        copy_rows(source, &(Copy){g_intern_string(db_string(rows, 0)),
                                  g_intern_string(db_string(rows, 1))});
}

void merge_tables(MergeSource *source)
{
    sqlite3 *handle = db_handle(source->input);
    sqlite3_create_function(handle, "url_id", 1, SQLITE_UTF8, &source->urls, url_id, NULL, NULL);
    sqlite3_create_function(handle, "wins", 1, SQLITE_UTF8, &source->urls, wins, NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
        copy_rows(source, &copies[i]);
    for (const char *const *table = reader_tables; *table; table++)
        copy_reader_table(source, *table);
}
