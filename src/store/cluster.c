#include "store/cluster.h"

#include "web/reason.h"

static const DbMetaField record_fields[] = {
    {"cluster_id", offsetof(NodeRecord, id)},
    {"cluster_era", offsetof(NodeRecord, era)},
    {"cluster_written", offsetof(NodeRecord, written)},
    {"cluster_acknowledged", offsetof(NodeRecord, acknowledged)},
    {"cluster_rebuilding", offsetof(NodeRecord, rebuilding)},
    {"cluster_succeeded", offsetof(NodeRecord, succeeded)},
    {"cluster_out_of_budget", offsetof(NodeRecord, out_of_budget)},
    {"cluster_phase", offsetof(NodeRecord, phase)},
    {0},
};

NodeRecord cluster_read_record(Db *db)
{
    NodeRecord record = {0};
    db_read_meta_fields(db, record_fields, &record);
    return record;
}

void cluster_write_record(Db *db, const NodeRecord *record)
{
    db_write_meta_fields(db, record_fields, record);
}

void cluster_add_batch(Db *db, int64_t id, unsigned log, Span notes)
{
    db_run(db, "INSERT OR FAIL INTO cluster_outbox VALUES (?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_INT(log), DB_SPAN(notes)));
}

void cluster_drop_batches(Db *db, int64_t last)
{
    db_run(db, "DELETE FROM cluster_outbox WHERE id <= ?", DB_ARGS(DB_INT(last)));
}

void cluster_each_batch(Db *db, int64_t first, int64_t last, BatchFn *each, void *user)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT id, log, notes FROM cluster_outbox WHERE id BETWEEN ? AND ? ORDER BY id",
        DB_ARGS(DB_INT(first), DB_INT(last)));
    while (db_next(db, rows))
        if (!each(db_int(rows, 0), (unsigned)db_int(rows, 1), db_text(rows, 2), user))
            return;
}

void cluster_each_scope_rule(Db *db, const char *after_domain, ScopeRuleFn *each, void *user)
{
    g_autoptr(DbRows) rows = db_query(db,
                                      "SELECT domain, site, port, prefix, prefix_only"
                                      " FROM scope_rule WHERE domain > ? ORDER BY domain",
                                      DB_ARGS(DB_TEXT(after_domain)));
    while (db_next(db, rows)) {
        const ScopeRule rule = {db_string(rows, 0), db_string(rows, 1), (unsigned)db_int(rows, 2),
                                db_text(rows, 3), db_int(rows, 4) != 0};
        if (!each(&rule, user))
            return;
    }
}

int64_t cluster_read_cursor(Db *db, unsigned log)
{
    return db_scalar(db, "SELECT serial FROM cluster_cursor WHERE log = ?", DB_ARGS(DB_INT(log)));
}

void cluster_write_cursor(Db *db, unsigned log, int64_t serial)
{
    db_run(db, "REPLACE INTO cluster_cursor VALUES (?, ?)", DB_ARGS(DB_INT(log), DB_INT(serial)));
}

void cluster_list_held_back(Db *db, UrlId first, UrlId last, GArray *ids)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT id FROM url WHERE id BETWEEN ? AND ? AND reason IN (?, ?) AND NOT flags & ?",
        DB_ARGS(DB_INT(first), DB_INT(last), DB_TEXT(reason_name(REASON_ELSEWHERE)),
                DB_TEXT(reason_name(REASON_BUDGET)), DB_INT(URL_SETTLED_ELSEWHERE)));
    while (db_next(db, rows)) {
        const UrlId id = (UrlId)db_int(rows, 0);
        g_array_append_val(ids, id);
    }
}

GPtrArray *cluster_list_paced_hosts(Db *db, HostId first, HostId last, Usec now)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT name FROM host WHERE id BETWEEN ? AND ? AND (crawl_delay OR not_before > ?)",
        DB_ARGS(DB_INT(first), DB_INT(last), DB_INT(now)));
    while (db_next(db, rows))
        g_ptr_array_add(names, g_strdup(db_string(rows, 0)));
    return names;
}

void cluster_clear_nodes(Db *db)
{
    db_run(db, "DELETE FROM cluster_node", DB_NO_ARGS);
}

void cluster_add_node(Db *db, const NodeRow *node)
{
    db_run(db, "INSERT INTO cluster_node VALUES (?, ?, ?, ?, ?)",
           DB_ARGS(DB_TEXT(node->name), DB_TEXT(node->state), DB_INT(node->partitions),
                   DB_INT(node->pages), DB_INT(node->queued)));
}

void cluster_each_node(Db *db, NodeFn *each, void *user)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT name, state, partitions, pages, queued FROM cluster_node ORDER BY name",
        DB_NO_ARGS);
    while (db_next(db, rows)) {
        const NodeRow node = {db_string(rows, 0), db_string(rows, 1), db_int(rows, 2),
                              db_int(rows, 3), db_int(rows, 4)};
        each(&node, user);
    }
}
