/* A node's life, and its answers to the core's questions. */
#include "crawl/cluster/node.h"

#include "base/hash.h"
#include "crawl/admit.h"
#include "crawl/job.h"

enum {
    REVIEW_SLICE = 2000
};

/* A site's robots.txt often redirects to or from "www.", which is simplest on one node. */
unsigned cluster_partition_of(const char *host)
{
    const char *site = g_str_has_prefix(host, "www.") ? host + strlen("www.") : host;
    return (unsigned)(hash_fingerprint(span_of(site)) % PARTITIONS);
}

/* Small enough for Lua's JSON, which keeps 14 digits. */
static int64_t random_id(void)
{
    return (int64_t)g_random_int_range(1, 1 << 12) << 32 | g_random_int();
}

/* What the file learns from now on, no log hears of. */
static void stand_alone(Db *db, NodeRecord *record)
{
    if (record->phase == CLUSTER_NONE)
        return;
    record->phase = CLUSTER_NONE;
    record->out_of_budget = false;
    cluster_write_record(db, record);
    cluster_clear_nodes(db);
}

void cluster_init(Crawl *crawl)
{
    NodeRecord record = cluster_read_record(crawl->db);
    if (!crawl->settings->cluster) {
        stand_alone(crawl->db, &record);
        return;
    }
    ClusterNode *node = crawl->node = g_new0(ClusterNode, 1);
    node->record = record;
    if (record.rebuilding || (record.phase == CLUSTER_NONE && urls_last_id(crawl->urls) > 0))
        rebuild_begin(node);
    node->record.id = record.id ? record.id : random_id();
    node->record.phase = CLUSTER_GATHERING;
    node->record.out_of_budget = false;
    node->committed = record.written;
    node->allowance = node->last_used = crawl->pages;
    node->url = g_string_new(NULL);
    node->leases = leases_new();
    node->overrunning = g_hash_table_new(NULL, NULL);
    for (unsigned log = 0; log < LOGS; log++)
        node->logs[log] = (Log){.news = g_string_new(NULL),
                                .outcomes = g_string_new(NULL),
                                .cursor = cluster_read_cursor(crawl->db, log)};
}

void cluster_clear(Crawl *crawl)
{
    ClusterNode *node = g_steal_pointer(&crawl->node);
    for (unsigned log = 0; log < LOGS; log++) {
        g_string_free(node->logs[log].news, TRUE);
        g_string_free(node->logs[log].outcomes, TRUE);
    }
    g_string_free(node->url, TRUE);
    leases_free(node->leases);
    g_hash_table_unref(node->overrunning);
    g_free(node->rebuild_domain);
    g_free(node);
}

/* A commit that fails ends the run, so what is flushed counts as committed. */
void cluster_flush(Crawl *crawl)
{
    ClusterNode *node = crawl->node;
    outbox_flush(crawl);
    node->committed = node->record.written;
    node->handover = MIN(node->handover, node->committed);
    node->must_commit = false;
    for (unsigned log = 0; log < LOGS; log++) {
        if (node->logs[log].cursor_moved)
            cluster_write_cursor(crawl->db, log, node->logs[log].cursor);
        node->logs[log].cursor_moved = false;
    }
    cluster_write_record(crawl->db, &node->record);
}

bool cluster_has_chores(const Crawl *crawl)
{
    const ClusterNode *node = crawl->node;
    return (node->review_next && !node->is_loading) || node->rebuild_next || node->rebuild_domain;
}

static void review_slice(Crawl *crawl)
{
    ClusterNode *node = crawl->node;
    const UrlId last = node->review_next + REVIEW_SLICE - 1;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_flush(crawl->urls);
    cluster_list_held_back(crawl->db, node->review_next, last, ids);
    for (guint i = 0; i < ids->len; i++)
        admit_again(crawl, g_array_index(ids, UrlId, i));
    node->review_next = last < urls_last_id(crawl->urls) ? last + 1 : 0;
}

void cluster_work(Crawl *crawl)
{
    const ClusterNode *node = crawl->node;
    if (node->review_next && !node->is_loading)
        review_slice(crawl);
    rebuild_work(crawl);
    tenure_watch_overruns(crawl);
    /* Where a node has nothing else to do, the crawl moves only as fast as notes do. */
    if (node->has_notes && (node->others_are_idle || crawl->activity.active_hosts == 0))
        crawl_commit_within(crawl, MILLISECONDS(50));
}

bool cluster_is_out_of_budget(const Crawl *crawl)
{
    return crawl->node->record.out_of_budget;
}

bool cluster_is_elsewhere(const Crawl *crawl, const Site *site, const UrlRow *row)
{
    return row->flags & URL_SETTLED_ELSEWHERE || !node_holds(crawl->node, site);
}

bool cluster_is_ready(const Crawl *crawl, Usec now)
{
    return now < crawl->node->lease_ends && !crawl->node->is_loading;
}

bool cluster_holds_back(const Crawl *crawl)
{
    const ClusterNode *node = crawl->node;
    const bool needs_allowance = crawl->settings->max_pages != NO_LIMIT &&
                                 !node->record.out_of_budget &&
                                 crawl->pages + crawl->pages_in_flight >= node->allowance;
    return needs_allowance || !cluster_is_ready(crawl, crawl->now);
}

void cluster_inherit_pace(const Crawl *crawl, Site *site)
{
    const Usec since = crawl->node->partitions[site->partition].since;
    site->pace.last_start = MAX(site->pace.last_start, since);
}

bool cluster_may_send(const Crawl *crawl, Usec now, const Request *request)
{
    const ClusterNode *node = crawl->node;
    const Job *job = job_of(request);
    if (now >= node->lease_ends || job->started_at < node->joined_at)
        return false;
    return node_holds(node, job->site)
               ? job->started_at >= node->partitions[job->site->partition].since
               : job->origin && leases_cover_host(node->leases, job->site);
}
