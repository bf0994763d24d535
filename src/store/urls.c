#include "store/urls.h"

#include "store/db/batch.h"
#include "store/tally.h"
#include "store/url_index.h"

#define ROW_QUERY                                                                                  \
    "SELECT id, host, state, reason, depth, parent, flags, hops, attempts, rank, url,"             \
    " iif(state = $STATE_FETCHED, (SELECT status FROM response WHERE response.id = url.id), 0)"    \
    " FROM url "

/* Rows are never deleted, so SQLite gives each the next id by itself, which spares it a search. */
#define INSERT_HEAD                                                                                \
    "INSERT OR FAIL INTO url (generation, url, host, state, reason, depth, parent, flags, hops,"   \
    " attempts, rank) VALUES "

enum {
    COLUMNS = 11,
    WAITING_SLOTS = 4096
};

struct UrlTable {
    Db *db;
    DbBatch *new_rows;
    UrlIndex *index;
    TallyChanges *tally;
    UrlId last_id;
    bool changed;
    /* A cache of queued rows, by id. Each is read again when its response arrives and, with some
     * strategies, for every link to it. No response is written while a row is queued, so `status`
     * stays valid. */
    UrlRow waiting[WAITING_SLOTS];
};

UrlTable *urls_open(Db *db)
{
    UrlTable *urls = g_new0(UrlTable, 1);
    urls->db = db;
    urls->new_rows = db_batch_new(db, INSERT_HEAD, COLUMNS);
    urls->index = url_index_new(db);
    urls->tally = tally_changes_new();
    urls->last_id = (UrlId)db_scalar(db, "SELECT max(id) FROM url", DB_NO_ARGS);
    return urls;
}

void urls_close(UrlTable *urls)
{
    db_batch_free(urls->new_rows);
    url_index_free(urls->index);
    tally_changes_free(urls->tally);
    g_free(urls);
}

void urls_flush(UrlTable *urls)
{
    db_batch_flush(urls->new_rows);
    tally_changes_write(urls->tally, urls->db);
    if (urls->changed)
        db_set_meta(urls->db, META_REVISION, db_meta(urls->db, META_REVISION) + 1);
    urls->changed = false;
}

UrlId urls_last_id(const UrlTable *urls)
{
    return urls->last_id;
}

static void count_row(UrlTable *urls, const UrlRow *row, int change)
{
    if (!(row->flags & URL_SITEMAP) && row->reason != REASON_UNLINKED)
        tally_change(urls->tally, row->state, row->reason,
                     row->state == STATE_FETCHED ? row->status : 0, change);
}

static DbValue depth_value(const UrlRow *row)
{
    return row->depth == DEPTH_UNKNOWN ? DB_NULL : DB_INT(row->depth);
}

static DbValue rank_value(const UrlRow *row)
{
    return url_row_has_rank(row) ? DB_REAL(row->rank) : DB_NULL;
}

void urls_add(UrlTable *urls, Span key, UrlRow *row)
{
    if (urls->last_id == SCHEMA_MAX_ID)
        db_fail(urls->db, "it holds 268 million URLs, the most that one file can");
    row->id = ++urls->last_id;
    const unsigned generation = url_generation(row->id);
    if (generation != url_generation(row->id - 1)) {
        db_batch_flush(urls->new_rows);
        url_index_seal(urls->index, generation - 1);
    }
    db_batch_add(urls->new_rows,
                 DB_ARGS(DB_INT(generation), DB_SPAN(key), DB_INT(row->host), DB_INT(row->state),
                         DB_TEXT(reason_name(row->reason)), depth_value(row),
                         DB_INT_OR_NULL(row->parent), DB_INT(row->flags), DB_INT(row->hops),
                         DB_INT(row->attempts), rank_value(row)));
    count_row(urls, row, 1);
    urls->changed = true;
}

static bool read_row(Db *db, UrlId id, UrlRow *row, GString *url)
{
    g_autoptr(DbRows) rows = db_query(db, ROW_QUERY "WHERE id = ?", DB_ARGS(DB_INT(id)));
    if (!db_next(db, rows))
        return false;
    *row = (UrlRow){
        .id = (UrlId)db_int(rows, 0),
        .host = (HostId)db_int(rows, 1),
        .state = (UrlState)(db_int(rows, 2) & 3),
        .reason = reason_named(db_text(rows, 3)),
        .depth = db_is_null(rows, 4) ? DEPTH_UNKNOWN : (uint32_t)db_int(rows, 4),
        .parent = (UrlId)db_int(rows, 5),
        .flags = (unsigned)db_int(rows, 6),
        .hops = (unsigned)db_int(rows, 7),
        .attempts = (unsigned)db_int(rows, 8),
        .rank = db_real(rows, 9),
        .status = (int)db_int(rows, 11),
    };
    if (url) {
        const Span key = db_text(rows, 10);
        const size_t start =
            span_has_prefix(key, SPAN(SITEMAP_KEY_PREFIX)) ? strlen(SITEMAP_KEY_PREFIX) : 0;
        g_string_truncate(url, 0);
        g_string_append_len(url, key.data + start, (gssize)(key.length - start));
    }
    return true;
}

static void keep_if_waiting(UrlTable *urls, const UrlRow *row)
{
    UrlRow *slot = &urls->waiting[row->id % WAITING_SLOTS];
    if (url_row_is_waiting(row)) {
        *slot = *row;
        slot->status = row->state == STATE_FETCHED ? row->status : 0;
    } else if (slot->id == row->id) {
        slot->id = 0;
    }
}

bool urls_find(UrlTable *urls, Span key, UrlRow *row)
{
    const UrlId id = url_index_find(urls->index, key, urls->last_id);
    return id && read_row(urls->db, id, row, NULL);
}

bool urls_get(UrlTable *urls, UrlId id, UrlRow *row, GString *url)
{
    if (!url && id && urls->waiting[id % WAITING_SLOTS].id == id) {
        *row = urls->waiting[id % WAITING_SLOTS];
        return true;
    }
    db_batch_flush(urls->new_rows);
    if (!read_row(urls->db, id, row, url))
        return false;
    keep_if_waiting(urls, row);
    return true;
}

void urls_update(UrlTable *urls, const UrlRow *before, const UrlRow *after)
{
    db_batch_flush(urls->new_rows);
    db_run(urls->db,
           "UPDATE OR FAIL url SET state = ?, reason = ?, depth = ?, parent = ?, flags = ?,"
           " hops = ?, attempts = ?, rank = ? WHERE id = ?",
           DB_ARGS(DB_INT(after->state), DB_TEXT(reason_name(after->reason)), depth_value(after),
                   DB_INT_OR_NULL(after->parent), DB_INT(after->flags), DB_INT(after->hops),
                   DB_INT(after->attempts), rank_value(after), DB_INT(after->id)));
    keep_if_waiting(urls, after);
    count_row(urls, before, -1);
    count_row(urls, after, 1);
    urls->changed |= (before->state == STATE_FETCHED) != (after->state == STATE_FETCHED);
}

void urls_note_change(UrlTable *urls)
{
    urls->changed = true;
}

static void list_ids(UrlTable *urls, GArray *ids, const char *sql, const DbValue *values,
                     size_t count)
{
    db_batch_flush(urls->new_rows);
    g_autoptr(DbRows) rows = db_query(urls->db, sql, values, count);
    while (db_next(urls->db, rows)) {
        const UrlId id = (UrlId)db_int(rows, 0);
        g_array_append_val(ids, id);
    }
}

void urls_list_queued(UrlTable *urls, HostId host, size_t limit, GArray *ids)
{
    list_ids(urls, ids,
             "SELECT id FROM url WHERE host = ? AND rank IS NOT NULL AND state != $STATE_SKIPPED"
             " ORDER BY rank, id LIMIT ?",
             DB_ARGS(DB_INT(host), DB_INT(limit)));
}

void urls_list_queued_last(UrlTable *urls, HostId host, size_t limit, GArray *ids)
{
    list_ids(urls, ids,
             "SELECT id FROM url WHERE host = ? AND rank IS NOT NULL AND state != $STATE_SKIPPED"
             " ORDER BY rank DESC, id DESC LIMIT ?",
             DB_ARGS(DB_INT(host), DB_INT(limit)));
}

void urls_list_outside(UrlTable *urls, Span prefix, GArray *ids)
{
    /* URLs are printable ASCII, so all that start with the prefix sort below prefix + char(127). */
    list_ids(urls, ids,
             "SELECT id FROM url WHERE url >= ?1 AND url < ?1 || char(127)"
             " AND (reason = ?2 OR flags & ?3)",
             DB_ARGS(DB_SPAN(prefix), DB_TEXT(reason_name(REASON_SCOPE)), DB_INT(URL_PROBED)));
}

void urls_list_between(UrlTable *urls, UrlId first, UrlId last, unsigned states, unsigned flags,
                       GArray *ids)
{
    list_ids(urls, ids,
             "SELECT id FROM url WHERE id BETWEEN ? AND ? AND ((1 << state) & ? OR flags & ?)",
             DB_ARGS(DB_INT(first), DB_INT(last), DB_INT(states), DB_INT(flags)));
}

void urls_push_nearer(UrlTable *urls, const UrlRow *row)
{
    db_run(urls->db, "INSERT OR IGNORE INTO nearer VALUES (?, ?)",
           DB_ARGS(DB_INT(row->depth), DB_INT(row->id)));
}

UrlId urls_pop_nearer(UrlTable *urls)
{
    return (UrlId)db_scalar(
        urls->db,
        "DELETE FROM nearer WHERE (depth, id) ="
        " (SELECT depth, id FROM nearer ORDER BY depth, id LIMIT 1) RETURNING id",
        DB_NO_ARGS);
}

void urls_each_bad_sitemap(Db *db, BadSitemapFn *each, void *user)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT url, status, reason FROM (SELECT * FROM sitemaps LIMIT 1000)"
                 " WHERE status >= 400 OR reason != ?",
                 DB_ARGS(DB_TEXT(reason_name(REASON_BUDGET))));
    while (db_next(db, rows))
        each(db_string(rows, 0), (int)db_int(rows, 1), reason_named(db_text(rows, 2)), user);
}
