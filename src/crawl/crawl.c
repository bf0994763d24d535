/* The life of a crawl: beginning or resuming it, committing, and ending. */
#include "crawl/admit.h"
#include "crawl/chores.h"
#include "crawl/cluster/hooks.h"
#include "crawl/dispatch.h"
#include "crawl/job.h"
#include "crawl/old_anchors.h"
#include "crawl/recrawl/planner.h"
#include "crawl/seeds.h"
#include "crawl/sitemaps.h"
#include "crawl/sites.h"
#include "crawl/traps.h"
#include "crawl/typed.h"
#include "crawl/websub/subscriptions.h"
#include "store/link_list.h"
#include "store/search/cache.h"
#include "store/search/texts.h"

#define META_UNRECORDED_UNTIL "unrecorded_until"
#define META_HAS_PARKED "has_parked"

/* A commit comes early rather than grow into a stall. */
enum {
    LEAST_CHANGES = 1000,
    MAX_CHANGES = 40000,
    MAX_COMMIT_BYTES = 40 << 20,
    MAX_CHANGED_HOSTS = 5000
};

static void read_totals(Crawl *crawl)
{
    Db *db = crawl->db;
    crawl->pages = db_meta(db, META_PAGES);
    crawl->links = db_meta(db, META_LINKS);
    crawl->bytes = db_meta(db, META_BYTES);
    if (db_meta(db, META_STARTED_AT) == 0)
        db_set_meta(db, META_STARTED_AT, crawl->now);
}

/* A run that was killed may have sent requests right up to now. */
static void read_pacing(Crawl *crawl)
{
    const bool unrecorded = activity_read(crawl->db).running || crawl->setup.started_over;
    crawl->unrecorded_until =
        unrecorded ? crawl->now : MIN(db_meta(crawl->db, META_UNRECORDED_UNTIL), crawl->now);
    db_set_meta(crawl->db, META_UNRECORDED_UNTIL, crawl->unrecorded_until);
    crawl->last_start = MIN(db_meta(crawl->db, META_LAST_START), crawl->now);
    crawl->schedule =
        schedule_new(crawl->settings->ip_delay, MAX(crawl->last_start, crawl->unrecorded_until));
}

/* Stores the settings, and returns the review that their change calls for. */
static unsigned adopt_settings(Crawl *crawl)
{
    g_autoptr(GPtrArray) stored = setting_list_read(crawl->db);
    const GPtrArray *list = crawl->settings->list;
    setting_list_write(list, crawl->db);
    return (setting_lists_differ(stored, list, NULL) ? REVIEW_RULES : 0) |
           (setting_lists_differ(stored, list, "strategy") ? REVIEW_RANKS : 0);
}

static void make_parts(Crawl *crawl)
{
    crawl->urls = urls_open(crawl->db);
    crawl->anchors = anchors_open(crawl->db);
    admit_forget_seen(crawl);
    crawl->seen_is_complete = urls_last_id(crawl->urls) == 0;
    crawl->counts_links = strategy_counts_links(crawl->settings->strategy);
    crawl->counted = g_hash_table_new(NULL, NULL);
    crawl->random = g_rand_new();
    crawl->held = g_hash_table_new(NULL, NULL);
    crawl->sessions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    crawl->normalizer = normalizer_new(crawl->settings, crawl->db);
    crawl->gates = gates_new(crawl->setup.cookies);
    crawl->traps = traps_new(crawl->db, crawl->urls, crawl->settings);
    crawl->html = html_reader_new();
    crawl->readers = readers_new(crawl->settings, crawl->db);
    crawl->body = g_string_new(NULL);
    crawl->resolved = g_string_new(NULL);
    crawl->base = g_string_new(NULL);
    crawl->packed_links = g_string_new(NULL);
    crawl->page_links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    sites_init(crawl);
}

Crawl *crawl_new(const CrawlSetup *setup, Usec now)
{
    Crawl *crawl = g_new0(Crawl, 1);
    crawl->setup = *setup;
    crawl->db = setup->db;
    crawl->settings = setup->settings;
    crawl->now = crawl->commit_by = now;
    crawl->max_changes = MAX_CHANGES;
    crawl->max_in_flight = setup->settings->connections;
    crawl->activity = (Activity){.running = true, .run_started_at = now};

    db_begin(crawl->db);
    read_totals(crawl);
    read_pacing(crawl);
    make_parts(crawl);
    cluster_init(crawl);

    unsigned review = adopt_settings(crawl);
    /* A new typed seed can open a private address, or make a host the user's own. */
    review |= typed_init(crawl) ? REVIEW_RULES : 0;
    review |= db_meta(crawl->db, META_HAS_PARKED) ? REVIEW_PARKED : 0;
    review |= setup->retry_failed ? REVIEW_FAILURES : 0;
    if (review & REVIEW_RULES)
        patterns_forget_cuts(crawl->db);
    chores_init(crawl, review);
    old_anchors_init(crawl);
    planner_init(crawl);
    subscriptions_init(crawl);
    seeds_add_typed(crawl);
    return crawl;
}

void crawl_free(Crawl *crawl)
{
    while (crawl->jobs.head)
        job_free(g_queue_pop_head_link(&crawl->jobs)->data);
    sitemaps_clear(crawl);
    g_clear_pointer(&crawl->old_anchors, old_anchors_free);
    planner_clear(crawl);
    g_clear_pointer(&crawl->subscriptions, subscriptions_free);
    if (crawl->node)
        cluster_clear(crawl);
    g_queue_clear(&crawl->names);
    schedule_free(crawl->schedule);
    sites_clear(crawl);
    urls_close(crawl->urls);
    anchors_close(crawl->anchors);
    memo_clear(&crawl->seen);
    bloom_clear(&crawl->forgotten);
    memo_clear(&crawl->hrefs);
    g_hash_table_unref(crawl->counted);
    g_rand_free(crawl->random);
    g_hash_table_unref(crawl->held);
    g_hash_table_unref(crawl->sessions);
    g_hash_table_unref(crawl->typed);
    normalizer_free(crawl->normalizer);
    gates_free(crawl->gates);
    traps_free(crawl->traps);
    readers_free(crawl->readers);
    html_reader_free(crawl->html);
    g_string_free(crawl->body, TRUE);
    g_string_free(crawl->resolved, TRUE);
    g_string_free(crawl->base, TRUE);
    g_string_free(crawl->packed_links, TRUE);
    g_array_unref(crawl->page_links);
    g_free(crawl);
}

bool crawl_is_out_of_budget(const Crawl *crawl)
{
    return crawl->pages >= crawl->settings->max_pages ||
           (crawl->node && cluster_is_out_of_budget(crawl));
}

Usec crawl_wake_time(const Crawl *crawl)
{
    return MIN(chores_time(crawl), MIN(dispatch_time(crawl), planner_time(crawl)));
}

bool crawl_is_done(const Crawl *crawl)
{
    return crawl->activity.active_hosts == 0 && crawl->jobs.length == 0 &&
           !sites_have_backlog(crawl) && chores_time(crawl) == USEC_NEVER &&
           !planner_has_work(crawl);
}

Usec crawl_commit_time(const Crawl *crawl)
{
    const bool large =
        crawl->changes >= crawl->max_changes || crawl->sites.dirty->len >= MAX_CHANGED_HOSTS;
    return large ? 0 : crawl->commit_by;
}

static void write_totals(Crawl *crawl)
{
    Db *db = crawl->db;
    db_set_meta(db, META_PAGES, crawl->pages);
    db_set_meta(db, META_LINKS, crawl->links);
    db_set_meta(db, META_BYTES, crawl->bytes);
    db_set_meta(db, META_LAST_START, crawl->last_start);
    db_set_meta(db, META_HAS_PARKED, crawl->has_parked);

    ScheduleEntry *next = schedule_next(crawl->schedule);
    crawl->activity.next_host = next ? HEAP_OWNER(next, Site, schedule_entry)->id : 0;
    crawl->activity.next_start = schedule_next_time(crawl->schedule);
    crawl->activity.in_flight = crawl->jobs.length;
    crawl->activity.updated_at = crawl->now;
    activity_write(db, &crawl->activity);
}

static bool save(Crawl *crawl, Usec now, GError **error)
{
    crawl->now = now;
    urls_flush(crawl->urls);
    anchors_flush(crawl->anchors);
    sites_flush(crawl);
    traps_flush(crawl->traps);
    chores_flush(crawl);
    search_texts_flush(crawl->db);
    planner_flush(crawl);
    if (crawl->node)
        cluster_flush(crawl);
    write_totals(crawl);
    schedule_tidy(crawl->schedule, now);
    crawl->changes = 0;
    crawl->commit_by = USEC_NEVER;
    return db_commit(crawl->db, error);
}

bool crawl_commit(Crawl *crawl, Usec now, GError **error)
{
    const int64_t changes = crawl->changes;
    if (!save(crawl, now, error))
        return false;
    /* Rows that are scattered over a large index cost a page each; others share theirs. */
    const int64_t written = db_take_bytes_written(crawl->db);
    const int64_t affordable = MAX(changes, 1) * MAX_COMMIT_BYTES / MAX(written, 1);
    crawl->max_changes = CLAMP(affordable, LEAST_CHANGES, MAX_CHANGES);
    db_begin(crawl->db);
    return db_check(crawl->db, error);
}

bool crawl_stop(Crawl *crawl, Usec now, GError **error)
{
    crawl->activity.running = false;
    search_cache_remove(crawl->db);
    return save(crawl, now, error);
}

Activity *crawl_activity(Crawl *crawl)
{
    return &crawl->activity;
}

int64_t crawl_hosts_left_to_proxy(const Crawl *crawl)
{
    return crawl->hosts_left_to_proxy;
}
