#include "crawl/parts/host_cache.h"

#include "base/hash.h"
#include "store/hosts.h"
#include "web/domain.h"

enum {
    MAX_IDLE = 20000,
    LEAST_MAX_ACTIVE = 20000,
    LEAST_EAGER = 256,
    MAX_DIRTY = 5000,
    LOAD_BATCH = 32,
    LONG_LINE = 1000,
};

/* How soon the hosts on disk are gone through again, when there is much room and when little. */
#define QUICK_REWIND SECONDS(1)
#define SLOW_REWIND MINUTES(10)

struct HostCache {
    HostCacheSetup setup;
    Schedule *schedule;
    GHashTable *by_name;
    Host *latest; /* the last result of host_cache_get() */
    GQueue idle;  /* least recently used first */
    GPtrArray *dirty;
    int64_t counts[HOST_RESTING + 1]; /* by state */

    /* The hosts that wait on disk are loaded in the order of their ids, round and round. */
    HostId cursor;
    bool more_after_cursor;
    bool more_before_cursor;
    Usec last_rewind;
};

static Usec now_of(const HostCache *cache)
{
    return *cache->setup.transaction->now;
}

static void host_free(gpointer pointer)
{
    Host *host = pointer;
    frontier_clear_queue(&host->queue);
    g_queue_clear_full(&host->auxiliary, (GDestroyNotify)job_free);
    robots_cache_clear_list(&host->origins);
    g_free(host->name);
    g_free(host);
}

HostCache *host_cache_new(const HostCacheSetup *setup)
{
    HostCache *cache = g_new(HostCache, 1);
    *cache = (HostCache){
        .setup = *setup,
        .schedule = schedule_new(setup->settings->ip_delay,
                                 MAX(setup->last_request, setup->unrecorded_until)),
        .by_name = g_hash_table_new_full(hash_string, g_str_equal, NULL, host_free),
        .dirty = g_ptr_array_new(),
        .more_after_cursor = setup->has_urls,
    };
    return cache;
}

void host_cache_free(HostCache *cache)
{
    schedule_free(cache->schedule);
    g_hash_table_unref(cache->by_name);
    g_ptr_array_unref(cache->dirty);
    g_free(cache);
}

/* A start in the future means that the system's clock was set back between two runs. */
static Pace pace_of(const HostCache *cache, const HostRow *row)
{
    const Usec now = now_of(cache);
    return (Pace){
        .last_start = MAX(MIN(row->last_start, now), cache->setup.unrecorded_until),
        .not_before = pace_end_of_pause(row->not_before, row->last_start, now),
        .crawl_delay = row->crawl_delay,
    };
}

static Host *remember(HostCache *cache, const char *name, const HostRow *row)
{
    Host *host = g_new(Host, 1);
    *host = (Host){
        .name = g_strdup(name),
        .id = row->id,
        .pages = row->pages,
        .reason = row->reason,
        .clock = row->clock,
        .idle_place.data = host,
        .pace = pace_of(cache, row),
        .queue = {.host = row->id, .length = row->queued},
    };
    host->domain = domain_of(host->name);
    g_queue_push_tail_link(&cache->idle, &host->idle_place);
    g_hash_table_insert(cache->by_name, host->name, host);
    /* Unless a corrected pause is stored, each run would begin it anew. */
    if (host->pace.not_before != row->not_before)
        host_cache_touch(cache, host);
    return host;
}

Host *host_cache_find(HostCache *cache, const char *name)
{
    Host *host = g_hash_table_lookup(cache->by_name, name);
    if (!host) {
        HostRow row;
        return hosts_find(cache->setup.db, name, &row) ? remember(cache, name, &row) : NULL;
    }
    if (host->state == HOST_IDLE) {
        g_queue_unlink(&cache->idle, &host->idle_place);
        g_queue_push_tail_link(&cache->idle, &host->idle_place);
    }
    return host;
}

Host *host_cache_get(HostCache *cache, Span name)
{
    Host *host = cache->latest;
    if (host && span_equal(span_of(host->name), name))
        return host;
    g_autofree char *text = span_dup(name);
    host = host_cache_find(cache, text);
    if (!host) {
        host = remember(cache, text, &(HostRow){0});
        host->queue.host = host->id = hosts_add(cache->setup.db, host->name, host->domain);
        host->has_no_urls = true;
        transaction_count(cache->setup.transaction, 1);
    }
    cache->latest = host;
    return host;
}

void host_cache_touch(HostCache *cache, Host *host)
{
    if (host->is_dirty)
        return;
    host->is_dirty = true;
    g_ptr_array_add(cache->dirty, host);
    transaction_count(cache->setup.transaction, 1);
}

void host_cache_set_reason(HostCache *cache, Host *host, Reason reason)
{
    if (host->reason != reason)
        host_cache_touch(cache, host);
    host->reason = reason;
}

static void write_dirty(HostCache *cache)
{
    for (guint i = 0; i < cache->dirty->len; i++) {
        Host *host = cache->dirty->pdata[i];
        const AddressList *addresses = &host->dns.addresses;
        const HostRow row = {
            .id = host->id,
            .pages = host->pages,
            .queued = host->queue.length,
            .reason = host->reason,
            .last_start = host->pace.last_start,
            .not_before = host->pace.not_before,
            .crawl_delay = host->pace.crawl_delay,
            .clock = host->clock,
            .address = addresses->count > 0 ? &addresses->items[0] : NULL,
            .robots = host->robots_state,
        };
        hosts_update(cache->setup.db, &row);
        host->is_dirty = false;
    }
    g_ptr_array_set_size(cache->dirty, 0);
}

void host_cache_flush(HostCache *cache)
{
    write_dirty(cache);
    schedule_tidy(cache->schedule, now_of(cache));
    cache->latest = NULL;
    for (GList *place = cache->idle.head; place && cache->idle.length > MAX_IDLE;) {
        Host *host = place->data;
        place = place->next;
        if (!host_is_pinned(host)) {
            g_queue_unlink(&cache->idle, &host->idle_place);
            g_hash_table_remove(cache->by_name, host->name);
        }
    }
}

bool host_cache_needs_flush(const HostCache *cache)
{
    return cache->dirty->len >= MAX_DIRTY;
}

Schedule *host_cache_schedule(const HostCache *cache)
{
    return cache->schedule;
}

void host_cache_set_state(HostCache *cache, Host *host, HostState state)
{
    if (host->state == state)
        return;
    if (host->state == HOST_IDLE)
        g_queue_unlink(&cache->idle, &host->idle_place);
    if (state == HOST_IDLE) {
        frontier_drop_head(&host->queue);
        g_queue_push_tail_link(&cache->idle, &host->idle_place);
    }
    if (state != HOST_ACTIVE)
        schedule_cancel(cache->schedule, &host->schedule_entry);
    cache->counts[host->state]--;
    cache->counts[state]++;
    host->state = state;
}

int64_t host_cache_count(const HostCache *cache, HostState state)
{
    return state == HOST_IDLE ? cache->idle.length : cache->counts[state];
}

void host_cache_wake(HostCache *cache, Host *host)
{
    if (host->state == HOST_RESTING)
        return;
    host_cache_set_state(cache, host, HOST_ACTIVE);
    host->is_starved = false;
    const HeapNode *timer = &host->schedule_entry.timer;
    const bool is_due = heap_holds(timer) && timer->key <= now_of(cache);
    if (!is_due && !host->schedule_entry.queue)
        schedule_at(cache->schedule, &host->schedule_entry, now_of(cache));
}

/* Up to this many hosts start as soon as they have a URL. More are loaded only while those have
 * nothing to send, so that open connections are used before new ones are made. */
static int64_t eager_hosts(const HostCache *cache)
{
    return MAX(LEAST_EAGER, cache->setup.settings->connections);
}

static int64_t max_active(const HostCache *cache)
{
    return MAX(LEAST_MAX_ACTIVE, 2 * cache->setup.settings->connections);
}

static void leave_on_disk(HostCache *cache, const Host *host)
{
    if (host->id > cache->cursor)
        cache->more_after_cursor = true;
    else
        cache->more_before_cursor = true;
}

void host_cache_offer(HostCache *cache, Host *host)
{
    if (host->state == HOST_IDLE && cache->counts[HOST_ACTIVE] >= eager_hosts(cache))
        leave_on_disk(cache, host);
    else if (host->state == HOST_IDLE || host->is_starved)
        host_cache_wake(cache, host);
}

bool host_cache_has_backlog(const HostCache *cache)
{
    return cache->more_after_cursor || cache->more_before_cursor;
}

Usec host_cache_load_time(const HostCache *cache)
{
    const int64_t active = cache->counts[HOST_ACTIVE];
    if (!host_cache_has_backlog(cache) || active >= max_active(cache))
        return USEC_NEVER;
    if (cache->more_after_cursor || active == 0)
        return 0;
    return cache->last_rewind + (active < max_active(cache) / 2 ? QUICK_REWIND : SLOW_REWIND);
}

void host_cache_load(HostCache *cache)
{
    if (!cache->more_after_cursor) {
        cache->cursor = 0;
        cache->more_before_cursor = false;
        cache->last_rewind = now_of(cache);
    }
    write_dirty(cache);
    g_autoptr(GPtrArray) names = hosts_list_with_work(cache->setup.db, &cache->cursor, LOAD_BATCH);
    cache->more_after_cursor = names->len == LOAD_BATCH;
    for (guint i = 0; i < names->len; i++) {
        Host *host = host_cache_find(cache, names->pdata[i]);
        if (host && host->state == HOST_IDLE)
            host_cache_wake(cache, host);
    }
}

/* The request for its own robots.txt can be made again when it comes back. One that a redirect
 * brought here cannot, since another host is waiting for it. */
static bool cancel_auxiliary_requests(Host *host)
{
    for (const GList *node = host->auxiliary.head; node; node = node->next) {
        const Job *job = node->data;
        if (!job->kind->cancel || job->hops > 0)
            return false;
    }
    for (Job *job; (job = g_queue_pop_head(&host->auxiliary));)
        job->kind->cancel(job);
    return true;
}

void host_cache_relieve_crowding(HostCache *cache, Host *host)
{
    const bool is_in_the_way = schedule_line_length(&host->schedule_entry) >= LONG_LINE &&
                               cache->more_after_cursor &&
                               cache->counts[HOST_ACTIVE] >= max_active(cache);
    if (!is_in_the_way || host->queue.held > 0 || host->in_flight > 0 ||
        !cancel_auxiliary_requests(host) || host_is_pinned(host))
        return;
    host_cache_set_state(cache, host, HOST_IDLE);
    cache->more_before_cursor = true;
}
