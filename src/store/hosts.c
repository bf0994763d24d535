#include "store/hosts.h"

bool hosts_find(Db *db, const char *name, HostRow *row)
{
    g_autoptr(DbRows) rows =
        db_query(db,
                 "SELECT id, pages, queued, reason, last_start, not_before, crawl_delay, clock"
                 " FROM host WHERE name = ?",
                 DB_ARGS(DB_TEXT(name)));
    if (!db_next(db, rows))
        return false;
    *row = (HostRow){
        .id = (HostId)db_int(rows, 0),
        .pages = db_int(rows, 1),
        .queued = db_int(rows, 2),
        .reason = reason_named(db_text(rows, 3)),
        .last_start = db_int(rows, 4),
        .not_before = db_int(rows, 5),
        .crawl_delay = db_int(rows, 6),
        .clock = db_real(rows, 7),
    };
    return true;
}

char *hosts_name(Db *db, HostId id)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT name FROM host WHERE id = ?", DB_ARGS(DB_INT(id)));
    return db_next(db, rows) ? span_dup(db_text(rows, 0)) : NULL;
}

HostId hosts_add(Db *db, const char *name, const char *domain)
{
    db_run(db, "INSERT OR FAIL INTO host (name, domain) VALUES (?, ?)",
           DB_ARGS(DB_TEXT(name), DB_TEXT(domain)));
    return (HostId)sqlite3_last_insert_rowid(db_handle(db));
}

void hosts_update(Db *db, const HostRow *row)
{
    const AddressText address = row->address ? address_text(row->address) : (AddressText){0};
    db_run(db,
           "UPDATE OR FAIL host SET pages = ?, queued = ?, reason = ?, last_start = ?,"
           " not_before = ?, crawl_delay = ?, clock = ?, address = coalesce(?, address),"
           " robots = coalesce(?, robots) WHERE id = ?",
           DB_ARGS(DB_INT(row->pages), DB_INT(row->queued), DB_TEXT(reason_name(row->reason)),
                   DB_INT(row->last_start), DB_INT(row->not_before), DB_INT(row->crawl_delay),
                   DB_REAL(row->clock), DB_TEXT(row->address ? address.text : NULL),
                   DB_TEXT(row->robots), DB_INT(row->id)));
}

GPtrArray *hosts_list_with_work(Db *db, HostId *cursor, size_t limit)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT id, name FROM host INDEXED BY host_with_work"
                                      " WHERE queued > 0 AND id > ? ORDER BY id LIMIT ?",
                                      DB_ARGS(DB_INT(*cursor), DB_INT(limit)));
    while (db_next(db, rows)) {
        *cursor = (HostId)db_int(rows, 0);
        g_ptr_array_add(names, g_strdup(db_string(rows, 1)));
    }
    return names;
}

GPtrArray *hosts_list_in_domain(Db *db, const char *domain)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT name FROM host WHERE domain = ?", DB_ARGS(DB_TEXT(domain)));
    while (db_next(db, rows))
        g_ptr_array_add(names, g_strdup(db_string(rows, 0)));
    return names;
}

/* Hosts are never deleted, so the last id is their number. */
int64_t hosts_count(Db *db)
{
    return db_scalar(db, "SELECT (SELECT max(id) FROM host) - count(*) FROM unlinked_host",
                     DB_NO_ARGS);
}

void hosts_note_unlinked(Db *db, HostId id)
{
    db_run(db, "INSERT OR IGNORE INTO host_with_unlinked VALUES (?)", DB_ARGS(DB_INT(id)));
}

bool hosts_any_with_pages(Db *db, int64_t least)
{
    return db_scalar(db, "SELECT 1 FROM host WHERE pages >= ?", DB_ARGS(DB_INT(least)));
}

AddressList hosts_some_addresses(Db *db)
{
    AddressList found = {0};
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT address FROM host WHERE pages > 0 AND address IS NOT NULL LIMIT ?",
                 DB_ARGS(DB_INT(ADDRESS_LIST_MAX)));
    while (db_next(db, rows))
        found.count += address_parse(db_text(rows, 0), &found.items[found.count]);
    return found;
}

void hosts_each_set_aside(Db *db, size_t limit, SetAsideFn *each, void *user)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT name, reason, queued FROM host INDEXED BY"
                                      " host_set_aside WHERE reason IS NOT NULL LIMIT ?",
                                      DB_ARGS(DB_INT(limit)));
    while (db_next(db, rows))
        each(db_string(rows, 0), reason_named(db_text(rows, 1)), db_int(rows, 2), user);
}

char *hosts_read_robots(Db *db, Span origin, Usec *fetched_at)
{
    g_autoptr(DbRows) rows = db_query(db, "SELECT fetched_at, rules FROM robots WHERE origin = ?",
                                      DB_ARGS(DB_SPAN(origin)));
    if (!db_next(db, rows))
        return NULL;
    *fetched_at = db_int(rows, 0);
    return span_dup(db_text(rows, 1));
}

void hosts_write_robots(Db *db, Span origin, Usec fetched_at, const char *rules)
{
    db_run(db, "REPLACE INTO robots VALUES (?, ?, ?)",
           DB_ARGS(DB_SPAN(origin), DB_INT(fetched_at), DB_TEXT(rules)));
}

bool hosts_start_over(Db *db, Usec now, GError **error)
{
    db_run(db,
           "CREATE TEMP TABLE paused AS SELECT name, domain, last_start, not_before FROM host"
           " WHERE not_before > ?",
           DB_ARGS(DB_INT(now)));
    if (!db_start_over(db, error))
        return false;
    db_script(db, "INSERT INTO host (name, domain, last_start, not_before) SELECT * FROM paused;"
                  " DROP TABLE paused");
    return db_check(db, error);
}
