/* What a node says to Redis, and what it makes of the replies. */
#include "crawl/cluster/node.h"
#include "crawl/crawl.h"
#include "store/tally.h"

#define REPORT_INTERVAL MILLISECONDS(100)
#define QUICK_INTERVAL MILLISECONDS(20)
#define MEMBERS_INTERVAL SECONDS(1)

/* A node stops this long before its lease does, for clocks that run apart and packets under way. */
#define FENCE_MARGIN SECONDS(1)

enum {
    LEAST_SPARE_PAGES = 32
};

/* Lua's JSON keeps 14 digits, and no sum or time made of such a number overflows. */
#define MAX_NUMBER 1e14

static int64_t number_at(const json_t *object, const char *key)
{
    const double number = json_number_value(json_object_get(object, key));
    return (int64_t)CLAMP(number, -MAX_NUMBER, MAX_NUMBER);
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool is_set(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static void set_number(json_t *object, const char *key, int64_t number)
{
    json_object_set_new(object, key, json_integer(number));
}

static void set_flag(json_t *object, const char *key, bool flag)
{
    json_object_set_new(object, key, json_boolean(flag));
}

static void set_phase(ClusterNode *node, ClusterPhase phase)
{
    if (node->record.phase != phase)
        crawl_commit_within(node->crawl, COMMIT_INTERVAL);
    node->record.phase = phase;
}

static void move_cursor(Log *log, int64_t serial)
{
    log->cursor_moved |= log->cursor != serial;
    log->cursor = serial;
}

json_t *cluster_join_request(const ClusterNode *node)
{
    const NodeRecord *record = &node->record;
    json_t *fields = json_object();
    set_number(fields, "id", record->id);
    set_number(fields, "era", record->era);
    set_number(fields, "sent", record->acknowledged);
    set_number(fields, "allowance", node->allowance);
    set_flag(fields, "rebuilding", record->rebuilding);
    return fields;
}

void cluster_joined(ClusterNode *node, Usec now, const json_t *reply)
{
    node->crawl->now = node->joined_at = now;
    node->record.era = number_at(reply, "era");
    const int64_t intact = number_at(reply, "intact");
    for (unsigned log = 0; log < LOGS; log++)
        move_cursor(&node->logs[log], MIN(node->logs[log].cursor, intact));
    if (is_set(reply, "rebuild"))
        rebuild_begin(node);
    node->is_placed = false;
    node->reported_at = 0;
    leases_lose_all(node->leases);
    /* If Redis has lost notes, the next report removes the evidence. The need to rebuild is
     * committed first, so that a kill cannot forget it. */
    node->must_commit = true;
    crawl_commit_within(node->crawl, 0);
}

void cluster_cut_off(ClusterNode *node, Usec now)
{
    node->crawl->now = now;
    node->lease_ends = 0;
    set_phase(node, CLUSTER_CUT_OFF);
}

Usec cluster_report_time(const ClusterNode *node)
{
    if (node->must_commit || node->has_ended)
        return USEC_NEVER;
    if (node->is_behind || node->is_leaving || node->record.acknowledged < node->committed)
        return 0;
    const bool is_waiting = leases_are_in_play(node->leases, node->crawl->now) ||
                            (node_holds_back(node) && crawl_has_active_hosts(node->crawl));
    return node->reported_at + (node->lease_ends && is_waiting ? QUICK_INTERVAL : REPORT_INTERVAL);
}

/* --max-pages is shared out as allowances. The node keeps enough for about four reports at its
 * present rate, and asks for what it lacks. It lowers its own allowance before Redis hears of that,
 * so the sum never exceeds the budget. */
static void report_budget(ClusterNode *node, json_t *fields)
{
    Crawl *crawl = node->crawl;
    const int64_t used = crawl->totals.pages + (node->is_leaving ? 0 : crawl->in_flight.pages);
    const bool has_work = !node->is_leaving && !crawl_is_done(crawl);
    const int64_t spare = has_work ? MAX(LEAST_SPARE_PAGES, 4 * (used - node->last_used)) : 0;
    node->last_used = used;
    node->allowance = CLAMP(node->allowance, used, used + spare);
    set_number(fields, "allowance", node->allowance);
    set_number(fields, "need", used + spare - node->allowance);
    if (crawl->settings->max_pages != NO_LIMIT)
        set_number(fields, "budget", crawl->settings->max_pages);
}

static json_t *cursors_of(const ClusterNode *node)
{
    json_t *cursors = json_array();
    for (unsigned log = 0; log < LOGS; log++)
        json_array_append_new(cursors, json_integer(node->logs[log].cursor));
    return cursors;
}

static bool has_nothing_to_do(const ClusterNode *node)
{
    return cluster_is_ready(node, node->crawl->now) && !node->is_behind &&
           !node->record.rebuilding && crawl_is_done(node->crawl) && outbox_is_empty(node);
}

static void report_standing(const ClusterNode *node, json_t *fields, bool is_idle)
{
    const Tally tally = tally_read(node->crawl->db);
    set_number(fields, "id", node->record.id);
    set_number(fields, "era", node->record.era);
    set_number(fields, "serial", node->serial);
    set_number(fields, "pages", node->crawl->totals.pages);
    set_number(fields, "queued", tally.by_state[STATE_QUEUED]);
    set_flag(fields, "succeeded", tally.by_class[2] > 0);
    set_flag(fields, "idle", is_idle);
    set_flag(fields, "rebuilding", node->record.rebuilding);
    set_flag(fields, "leaving", node->is_leaving);
    set_flag(fields, "roll", node->crawl->now >= node->members_due);
    json_object_set_new(fields, "cursors", cursors_of(node));
}

ClusterReport cluster_report(ClusterNode *node, Usec now, bool has_more_seeds)
{
    Crawl *crawl = node->crawl;
    crawl->now = node->reported_at = now;
    const bool is_idle = !has_more_seeds && has_nothing_to_do(node);
    if (node->lease_ends)
        set_phase(node, is_idle ? CLUSTER_IDLE : CLUSTER_WORKING);
    if (is_idle && crawl->transaction.changes > 0)
        crawl_commit_within(crawl, 0);

    ClusterReport report = {json_object(), g_ptr_array_new_with_free_func(g_free)};
    report_standing(node, report.fields, is_idle && crawl->transaction.changes == 0);
    outbox_fill_report(node, &report);
    ownership_fill_report(node, report.fields);
    leases_fill_report(node, report.fields);
    report_budget(node, report.fields);
    return report;
}

void cluster_report_clear(ClusterReport *report)
{
    json_decref(report->fields);
    g_clear_pointer(&report->batches, g_ptr_array_unref);
}

static void take_members(ClusterNode *node, const json_t *nodes)
{
    Crawl *crawl = node->crawl;
    if (!json_is_array(nodes))
        return;
    cluster_clear_nodes(crawl->db);
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *member = json_array_get(nodes, i);
        cluster_add_node(crawl->db, &(NodeRow){
                                        .name = text_at(member, "name"),
                                        .state = text_at(member, "state"),
                                        .partitions = number_at(member, "partitions"),
                                        .pages = number_at(member, "pages"),
                                        .queued = number_at(member, "queued"),
                                    });
    }
    node->members_due = crawl->now + MEMBERS_INTERVAL;
    crawl_commit_within(crawl, COMMIT_INTERVAL);
}

static void take_budget(ClusterNode *node, const json_t *reply)
{
    const bool out_of_budget = is_set(reply, "out_of_budget");
    /* A lost node has come back with pages to spare. */
    if (node->record.out_of_budget && !out_of_budget)
        node->review_next = 1;
    node->record.out_of_budget = out_of_budget;
    node->allowance += number_at(reply, "more_pages");
}

static void take_cursors(ClusterNode *node, const json_t *moves)
{
    for (size_t i = 0; i < json_array_size(moves); i++) {
        const json_t *move = json_array_get(moves, i);
        const json_int_t log = json_integer_value(json_array_get(move, 0));
        if (log >= 0 && log < LOGS)
            move_cursor(&node->logs[log], json_integer_value(json_array_get(move, 1)));
    }
}

static void take_work(ClusterNode *node, const json_t *reply, const Span *batches, size_t count)
{
    /* Redis counted the lease from some moment after the report was made. */
    node->lease_ends = node->reported_at + MILLISECONDS(number_at(reply, "lease")) - FENCE_MARGIN;
    ownership_update(node, span_of(text_at(reply, "marks")));
    take_budget(node, reply);
    leases_take_reply(node, reply);
    for (size_t i = 0; i < count; i++)
        inbox_read(node, batches[i]);
    take_cursors(node, json_object_get(reply, "cursors"));
    node->is_behind = is_set(reply, "behind");
    node->is_loading &= node->is_behind;
}

void cluster_take_reply(ClusterNode *node, Usec now, const json_t *reply, const Span *batches,
                        size_t count)
{
    node->crawl->now = now;
    node->record.acknowledged = node->sending;
    node->record.succeeded |= is_set(reply, "succeeded");
    node->serial = number_at(reply, "serial");
    node->has_ended = is_set(reply, "ended");
    node->others_are_idle = is_set(reply, "others_idle");
    take_members(node, json_object_get(reply, "nodes"));
    if (json_object_get(reply, "marks")) {
        take_work(node, reply, batches, count);
        return;
    }
    node->lease_ends = 0;
    node->is_loading = true;
    node->is_behind = false;
    set_phase(node, is_set(reply, "done") ? CLUSTER_DONE : CLUSTER_GATHERING);
}

void cluster_leave(ClusterNode *node, Usec now)
{
    node->crawl->now = now;
    node->is_leaving = true;
    ownership_end_all(node);
}

bool cluster_has_ended(const ClusterNode *node)
{
    return node->has_ended;
}
