/* Attaches a node to the crawl, and tells the core which hosts it may fetch from. */
#include "crawl/cluster/node.h"

#include "base/hash.h"
#include "crawl/pipeline/admit.h"

enum {
    REVIEW_SLICE = 2000,
    TOLD_PACE_SLOTS = 1 << 16
};

/* robots.txt often redirects between a.example and www.a.example, which is simplest on one node. */
unsigned cluster_partition_of(const char *name)
{
    const char *bare = g_str_has_prefix(name, "www.") ? name + strlen("www.") : name;
    return (unsigned)(hash_fingerprint(span_of(bare)) % PARTITIONS);
}

/* Small enough for Lua's JSON, which keeps 14 digits. */
static int64_t random_id(void)
{
    return (int64_t)g_random_int_range(1, 1 << 12) << 32 | g_random_int();
}

/* For a run without --cluster on a file that was a node's. No log hears of what it fetches, so if
 * it joins again it must send all its rows (rebuild.c). */
static void stand_alone(Db *db, NodeRecord *record)
{
    if (record->phase == CLUSTER_NONE)
        return;
    record->phase = CLUSTER_NONE;
    record->out_of_budget = false;
    cluster_write_record(db, record);
    cluster_clear_nodes(db);
}

static void node_free(void *state)
{
    ClusterNode *node = state;
    for (unsigned log = 0; log < LOGS; log++) {
        g_string_free(node->logs[log].news, TRUE);
        g_string_free(node->logs[log].outcomes, TRUE);
    }
    g_string_free(node->url, TRUE);
    g_string_free(node->heard_url, TRUE);
    memo_clear(&node->told_paces);
    leases_free(node->leases);
    g_hash_table_unref(node->overrunning);
    g_free(node->rebuild_domain);
    g_free(node);
}

/* Batches may be sent only once they are committed. They count as such from here on, which is safe
 * because a commit that fails ends the run. */
static void before_commit(void *state, G_GNUC_UNUSED bool is_last)
{
    ClusterNode *node = state;
    outbox_flush(node);
    node->committed = node->record.written;
    node->handover = MIN(node->handover, node->committed);
    node->must_commit = false;
    for (unsigned log = 0; log < LOGS; log++) {
        if (node->logs[log].cursor_moved)
            cluster_write_cursor(node->crawl->db, log, node->logs[log].cursor);
        node->logs[log].cursor_moved = false;
    }
    cluster_write_record(node->crawl->db, &node->record);
}

static Usec work_time(const void *state)
{
    const ClusterNode *node = state;
    const bool reviews = node->review_next && !node->is_loading;
    return reviews || node->rebuild_next || node->rebuild_domain ? 0 : USEC_NEVER;
}

static void review_slice(ClusterNode *node)
{
    Crawl *crawl = node->crawl;
    const UrlId last = node->review_next + REVIEW_SLICE - 1;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_flush(crawl->urls);
    cluster_list_held_back(crawl->db, node->review_next, last, ids);
    for (guint i = 0; i < ids->len; i++)
        admit_reconsider(crawl, g_array_index(ids, UrlId, i));
    node->review_next = last < urls_last_id(crawl->urls) ? last + 1 : 0;
}

static void work(void *state)
{
    ClusterNode *node = state;
    if (node->review_next && !node->is_loading)
        review_slice(node);
    rebuild_work(node);
    ownership_watch_overruns(node);
    /* Notes are sent only after a commit. If this node or the others are idle, the whole crawl
     * waits for them, so the commit comes early. */
    if (node->has_notes && (node->others_are_idle || !crawl_has_active_hosts(node->crawl)))
        crawl_commit_within(node->crawl, MILLISECONDS(50));
}

static bool is_out_of_budget(const void *state)
{
    const ClusterNode *node = state;
    return node->record.out_of_budget;
}

static bool is_elsewhere(const void *state, const Host *host, const UrlRow *row)
{
    const ClusterNode *node = state;
    return row->flags & URL_SETTLED_ELSEWHERE || !node_holds(node, host);
}

bool cluster_is_ready(const ClusterNode *node, Usec now)
{
    return now < node->lease_ends && !node->is_loading;
}

bool node_holds_back(const void *state)
{
    const ClusterNode *node = state;
    const Crawl *crawl = node->crawl;
    const bool needs_allowance = crawl->settings->max_pages != NO_LIMIT &&
                                 !node->record.out_of_budget &&
                                 crawl->totals.pages + crawl->in_flight.pages >= node->allowance;
    return needs_allowance || !cluster_is_ready(node, crawl->now);
}

/* The last owner of the host may have asked it just before this node took over. */
static void inherit_pace(const void *state, Host *host)
{
    const ClusterNode *node = state;
    const Usec since = node->partitions[partition_of(host)].since;
    host->pace.last_start = MAX(host->pace.last_start, since);
}

bool cluster_may_send(const ClusterNode *node, Usec now, const Request *request)
{
    const Job *job = job_of(request);
    if (now >= node->lease_ends || job->started_at < node->joined_at)
        return false;
    return node_holds(node, job->host)
               ? job->started_at >= node->partitions[partition_of(job->host)].since
               : job->waiter && leases_cover_host(node->leases, job->host);
}

static const Extension hooks = {
    .free = node_free,
    .work_time = work_time,
    .work = work,
    .before_commit = before_commit,
    .url_added = outbox_tell_new_url,
    .url_changed = outbox_tell_change,
    .scope_grew = outbox_tell_scope,
    .pace_changed = outbox_tell_pace,
    .holds_back = node_holds_back,
    .is_out_of_budget = is_out_of_budget,
    .is_elsewhere = is_elsewhere,
    .adjust_pace = inherit_pace,
    .may_start = leases_allow,
};

ClusterNode *cluster_attach(Crawl *crawl)
{
    NodeRecord record = cluster_read_record(crawl->db);
    if (!crawl->settings->cluster) {
        stand_alone(crawl->db, &record);
        return NULL;
    }
    ClusterNode *node = g_new0(ClusterNode, 1);
    node->crawl = crawl;
    node->record = record;
    if (record.rebuilding || (record.phase == CLUSTER_NONE && urls_last_id(crawl->urls) > 0))
        rebuild_begin(node);
    node->record.id = record.id ? record.id : random_id();
    node->record.phase = CLUSTER_GATHERING;
    node->record.out_of_budget = false;
    node->committed = record.written;
    node->allowance = node->last_used = crawl->totals.pages;
    node->url = g_string_new(NULL);
    node->heard_url = g_string_new(NULL);
    memo_init(&node->told_paces, TOLD_PACE_SLOTS);
    node->leases = leases_new();
    node->overrunning = g_hash_table_new(NULL, NULL);
    for (unsigned log = 0; log < LOGS; log++)
        node->logs[log] = (Log){.news = g_string_new(NULL),
                                .outcomes = g_string_new(NULL),
                                .cursor = cluster_read_cursor(crawl->db, log)};

    crawl->mode.is_shared = true;
    extension_attach(crawl, &hooks, node);
    return node;
}
