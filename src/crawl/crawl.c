/* Puts the parts together, commits them, and hands each outside call to its stage. */
#include "crawl/crawl.h"

#include "crawl/pipeline/addresses.h"
#include "crawl/pipeline/anchor_review.h"
#include "crawl/pipeline/depth_updates.h"
#include "crawl/pipeline/dispatch.h"
#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/links.h"
#include "crawl/pipeline/review.h"
#include "crawl/pipeline/rules.h"
#include "crawl/pipeline/seeds.h"
#include "crawl/pipeline/sitemaps.h"
#include "crawl/pipeline/transfers.h"
#include "crawl/pipeline/url_request.h"
#include "store/search/cache.h"
#include "store/search/texts.h"

#define META_UNRECORDED_UNTIL "unrecorded_until"

static const DbMetaField total_fields[] = {
    {META_PAGES, offsetof(Totals, pages)},        {META_LINKS, offsetof(Totals, links)},
    {META_BYTES, offsetof(Totals, bytes)},        {META_LAST_START, offsetof(Totals, last_start)},
    {"has_parked", offsetof(Totals, has_parked)}, {0},
};

static void read_totals(Crawl *crawl)
{
    db_read_meta_fields(crawl->db, total_fields, &crawl->totals);
    crawl->totals.last_start = MIN(crawl->totals.last_start, crawl->now);
    if (db_meta(crawl->db, META_STARTED_AT) == 0)
        db_set_meta(crawl->db, META_STARTED_AT, crawl->now);
}

/* A run that was killed may have sent requests right up to now, without recording them. */
static HostCache *open_hosts(Crawl *crawl)
{
    const bool is_unrecorded = activity_read(crawl->db).running || crawl->setup.started_over;
    const Usec stored = db_meta(crawl->db, META_UNRECORDED_UNTIL);
    const HostCacheSetup setup = {
        .db = crawl->db,
        .settings = crawl->settings,
        .transaction = &crawl->transaction,
        .has_urls = urls_last_id(crawl->urls) > 0,
        .last_request = crawl->totals.last_start,
        .unrecorded_until = is_unrecorded ? crawl->now : MIN(stored, crawl->now),
    };
    db_set_meta(crawl->db, META_UNRECORDED_UNTIL, setup.unrecorded_until);
    return host_cache_new(&setup);
}

static void make_parts(Crawl *crawl)
{
    Db *db = crawl->db;
    const Settings *settings = crawl->settings;
    crawl->urls = urls_open(db);
    crawl->anchors = anchors_open(db);
    crawl->seen = seen_set_new(crawl->urls);
    crawl->normalizer = normalizer_new(settings, db);
    crawl->ranker = ranker_new(settings->strategy);
    crawl->frontier = frontier_new(crawl->urls, settings->strategy);
    crawl->hosts = open_hosts(crawl);
    crawl->dns = dns_cache_new();
    crawl->robots = robots_cache_new(db);
    crawl->seeds = command_line_seeds_new(db, settings, crawl->setup.typed_seeds);
    crawl->has_secrets = command_line_seeds_have_secrets(crawl->seeds);
    crawl->gates = cookie_gates_new(crawl->setup.cookies);
    crawl->traps = traps_new(db, crawl->urls, settings);
    crawl->readers = readers_new(settings, db);
    crawl->parser = parser_new(settings, crawl->readers);
    crawl->link_recorder = link_recorder_new();
    crawl->session_urls = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

/* Stores the settings, and returns what the stored URLs must be reviewed for. */
static unsigned adopt_settings(Crawl *crawl)
{
    g_autoptr(GPtrArray) stored = setting_list_read(crawl->db);
    const GPtrArray *list = crawl->settings->list;
    setting_list_write(list, crawl->db);
    /* A new seed on the command line can open a private address, or make a host the user's own. */
    const bool has_new_rules =
        setting_lists_differ(stored, list, NULL) || command_line_seeds_any_new(crawl->seeds);
    if (has_new_rules)
        patterns_forget_cuts(crawl->db);
    return (has_new_rules ? REVIEW_RULES : 0) |
           (setting_lists_differ(stored, list, "strategy") ? REVIEW_RANKS : 0) |
           (crawl->totals.has_parked ? REVIEW_PARKED : 0) |
           (crawl->setup.retry_failed ? REVIEW_FAILURES : 0);
}

/* Readers that compare a host's pages wait until there is nothing to fetch. */
static Usec readers_time(const void *state)
{
    const Crawl *crawl = state;
    const bool is_quiet = !crawl_has_active_hosts(crawl) && crawl->in_flight.jobs.length == 0;
    return is_quiet && readers_have_work(crawl->readers) ? 0 : USEC_NEVER;
}

static void let_readers_work(void *state)
{
    Crawl *crawl = state;
    if (readers_time(crawl) == 0)
        transaction_count(&crawl->transaction, 1 + readers_work(crawl->readers));
}

/* The core's own background work attaches like any extension. */
static void attach_background_work(Crawl *crawl)
{
    static const Extension readers_hooks = {.work_time = readers_time, .work = let_readers_work};
    anchor_review_attach(crawl);
    crawl->depth_updates = depth_updates_attach(crawl);
    review_attach(crawl, adopt_settings(crawl));
    sitemaps_attach(crawl);
    extension_attach(crawl, &readers_hooks, crawl);
}

Crawl *crawl_new(const CrawlSetup *setup, Usec now)
{
    Crawl *crawl = g_new(Crawl, 1);
    *crawl = (Crawl){
        .setup = *setup,
        .db = setup->db,
        .settings = setup->settings,
        .now = now,
        .activity = {.running = true, .run_started_at = now},
        .in_flight.limit = setup->settings->connections,
    };
    crawl->transaction = transaction_new(&crawl->now);
    db_begin(crawl->db);
    read_totals(crawl);
    make_parts(crawl);
    attach_background_work(crawl);
    crawl->totals.has_parked = false; /* the review has taken those over */
    return crawl;
}

void crawl_start(Crawl *crawl)
{
    const GPtrArray *seeds = crawl->setup.typed_seeds;
    for (guint i = 0; i < seeds->len; i++)
        seeds_add(crawl, seeds->pdata[i]);
    const GPtrArray *sitemaps = crawl->settings->sitemaps;
    for (guint i = 0; i < sitemaps->len; i++)
        sitemaps_admit(crawl, span_of(sitemaps->pdata[i]), NULL, NULL);
}

void crawl_free(Crawl *crawl)
{
    while (crawl->in_flight.jobs.head)
        job_free(g_queue_pop_head_link(&crawl->in_flight.jobs)->data);
    extensions_free(crawl);
    g_hash_table_unref(crawl->session_urls);
    link_recorder_free(crawl->link_recorder);
    parser_free(crawl->parser);
    readers_free(crawl->readers);
    traps_free(crawl->traps);
    cookie_gates_free(crawl->gates);
    command_line_seeds_free(crawl->seeds);
    dns_cache_free(crawl->dns);
    host_cache_free(crawl->hosts);
    robots_cache_free(crawl->robots);
    frontier_free(crawl->frontier);
    ranker_clear(&crawl->ranker);
    normalizer_free(crawl->normalizer);
    seen_set_free(crawl->seen);
    anchors_close(crawl->anchors);
    urls_close(crawl->urls);
    g_free(crawl);
}

void crawl_add_listed_seed(Crawl *crawl, Usec now, const TypedUrl *seed)
{
    crawl->now = now;
    seeds_add(crawl, seed);
}

void crawl_add_known_url(Crawl *crawl, Usec now, const TypedUrl *known)
{
    crawl->now = now;
    seeds_add_known_url(crawl, known);
}

bool crawl_has_seed(Crawl *crawl, const TypedUrl *seed)
{
    return seeds_contain(crawl, seed);
}

bool crawl_is_out_of_budget(const Crawl *crawl)
{
    return rules_are_out_of_budget(crawl);
}

const Request *crawl_next(Crawl *crawl, Usec now)
{
    crawl->now = now;
    const Job *job = dispatch_next(crawl);
    return job ? &job->request : NULL;
}

bool crawl_is_on_disk(const Request *request)
{
    return job_of(request)->is_on_disk;
}

void crawl_sent(Crawl *crawl, Usec now, const Request *request)
{
    crawl->now = now;
    transfers_note_sent(crawl, job_of(request));
}

size_t crawl_body_limit(const Crawl *crawl, const Request *request, const Response *response)
{
    const Job *job = job_of(request);
    return extensions_body_limit(crawl, job, response,
                                 url_request_body_limit(crawl, job, response));
}

void crawl_finish(Crawl *crawl, Usec now, const Request *request, const Response *response)
{
    crawl->now = now;
    transfers_finish(crawl, job_of(request), response);
}

const char *crawl_next_name(Crawl *crawl)
{
    return dns_cache_next_name(crawl->dns);
}

bool crawl_name_was_typed(const Crawl *crawl, const char *name)
{
    return command_line_seeds_have_host(crawl->seeds, name);
}

void crawl_resolved(Crawl *crawl, Usec now, const char *name, const Resolution *resolution)
{
    crawl->now = now;
    addresses_take_result(crawl, name, resolution);
}

void crawl_work(Crawl *crawl, Usec now)
{
    crawl->now = now;
    extensions_work(crawl);
}

Usec crawl_wake_time(const Crawl *crawl)
{
    const Usec work = extensions_work_time(crawl);
    const Usec request = dispatch_time(crawl);
    return MIN(work, request);
}

bool crawl_hurry_depths(Crawl *crawl)
{
    return depth_updates_hurry(crawl->depth_updates);
}

bool crawl_is_done(const Crawl *crawl)
{
    return crawl_is_idle(crawl) && !crawl->mode.never_ends &&
           extensions_work_time(crawl) == USEC_NEVER;
}

Activity *crawl_activity(Crawl *crawl)
{
    Activity *activity = &crawl->activity;
    activity->in_flight = crawl->in_flight.jobs.length;
    activity->resolving = dns_cache_count_pending(crawl->dns);
    activity->active_hosts = host_cache_count(crawl->hosts, HOST_ACTIVE);
    activity->resting_hosts = host_cache_count(crawl->hosts, HOST_RESTING);
    return activity;
}

int64_t crawl_hosts_left_to_proxy(const Crawl *crawl)
{
    return dns_cache_count_left_to_proxy(crawl->dns);
}

Usec crawl_commit_time(const Crawl *crawl)
{
    return host_cache_needs_flush(crawl->hosts) ? 0 : transaction_commit_time(&crawl->transaction);
}

static void write_activity(Crawl *crawl)
{
    const Schedule *schedule = host_cache_schedule(crawl->hosts);
    ScheduleEntry *next = schedule_next(schedule);
    Activity *activity = crawl_activity(crawl);
    activity->next_host = next ? HEAP_OWNER(next, Host, schedule_entry)->id : 0;
    activity->next_start = schedule_next_time(schedule);
    activity->updated_at = crawl->now;
    activity_write(crawl->db, activity);
}

static bool commit(Crawl *crawl, Usec now, bool is_last, GError **error)
{
    crawl->now = now;
    urls_flush(crawl->urls);
    anchors_flush(crawl->anchors);
    host_cache_flush(crawl->hosts);
    traps_flush(crawl->traps);
    search_texts_flush(crawl->db);
    EXTENSIONS_TELL(crawl, before_commit, is_last);
    db_write_meta_fields(crawl->db, total_fields, &crawl->totals);
    write_activity(crawl);
    const bool is_committed = db_commit(crawl->db, error);
    transaction_note_commit(&crawl->transaction, db_take_bytes_written(crawl->db));
    return is_committed;
}

bool crawl_commit(Crawl *crawl, Usec now, GError **error)
{
    if (!commit(crawl, now, false, error))
        return false;
    db_begin(crawl->db);
    return db_check(crawl->db, error);
}

bool crawl_stop(Crawl *crawl, Usec now, GError **error)
{
    crawl->activity.running = false;
    search_cache_remove(crawl->db);
    return commit(crawl, now, true, error);
}
