#include "crawl/sites.h"

#include "base/hash.h"
#include "crawl/cluster/hooks.h"
#include "crawl/origins.h"
#include "crawl/queue.h"
#include "store/hosts.h"
#include "web/domain.h"

enum {
    MAX_IDLE = 20000,
    LEAST_MAX_ACTIVE = 20000,
    LEAST_EAGER = 256,
    LOAD_BATCH = 32,
    MAX_RESOLVING = 1000,
    LONG_LINE = 1000,
};

/* How often the hosts on disk are gone through again, when there is much room and when little. */
#define QUICK_REWIND SECONDS(1)
#define SLOW_REWIND MINUTES(10)

static void site_free(gpointer pointer)
{
    Site *site = pointer;
    queue_clear(&site->queue);
    origins_clear(site);
    g_free(site->name);
    g_free(site);
}

void sites_init(Crawl *crawl)
{
    crawl->sites = (Sites){
        .by_name = g_hash_table_new_full(hash_string, g_str_equal, NULL, site_free),
        .dirty = g_ptr_array_new(),
        .more_after_cursor = urls_last_id(crawl->urls) > 0,
    };
}

void sites_clear(Crawl *crawl)
{
    g_hash_table_unref(crawl->sites.by_name);
    g_ptr_array_unref(crawl->sites.dirty);
}

static Site *remember(Crawl *crawl, const char *name, const HostRow *row)
{
    Site *site = g_new0(Site, 1);
    site->name = g_strdup(name);
    site->domain = domain_of(site->name);
    site->id = row->id;
    site->pages = row->pages;
    site->queued = row->queued;
    site->reason = row->reason;
    site->clock = row->clock;
    /* A start in the future means that the system's clock was set back between two runs. */
    site->pace.last_start = MAX(MIN(row->last_start, crawl->now), crawl->unrecorded_until);
    site->pace.not_before = pace_end_of_pause(row->not_before, row->last_start, crawl->now);
    site->pace.crawl_delay = row->crawl_delay;
    site->partition = crawl->node ? cluster_partition_of(name) : 0;
    site->idle_place.data = site;
    g_queue_push_tail_link(&crawl->sites.idle, &site->idle_place);
    g_hash_table_insert(crawl->sites.by_name, site->name, site);
    /* Unless the corrected pause is stored, each run would begin it anew. */
    if (site->pace.not_before != row->not_before)
        sites_touch(crawl, site);
    return site;
}

Site *sites_find(Crawl *crawl, const char *name)
{
    Site *site = g_hash_table_lookup(crawl->sites.by_name, name);
    if (!site) {
        HostRow row;
        return hosts_find(crawl->db, name, &row) ? remember(crawl, name, &row) : NULL;
    }
    if (site->state == SITE_IDLE) {
        g_queue_unlink(&crawl->sites.idle, &site->idle_place);
        g_queue_push_tail_link(&crawl->sites.idle, &site->idle_place);
    }
    return site;
}

Site *sites_get(Crawl *crawl, Span name)
{
    Site *site = crawl->sites.latest;
    if (site && span_equal(span_of(site->name), name))
        return site;
    g_autofree char *text = span_dup(name);
    site = sites_find(crawl, text);
    if (!site) {
        site = remember(crawl, text, &(HostRow){0});
        site->id = hosts_add(crawl->db, site->name, site->domain);
        site->is_new = true;
        crawl_changed(crawl);
    }
    crawl->sites.latest = site;
    return site;
}

void sites_touch(Crawl *crawl, Site *site)
{
    if (site->dirty)
        return;
    site->dirty = true;
    g_ptr_array_add(crawl->sites.dirty, site);
    crawl_changed(crawl);
}

void sites_set_reason(Crawl *crawl, Site *site, Reason reason)
{
    if (site->reason != reason)
        sites_touch(crawl, site);
    site->reason = reason;
}

static void write_changed(Crawl *crawl)
{
    GPtrArray *dirty = crawl->sites.dirty;
    for (guint i = 0; i < dirty->len; i++) {
        Site *site = dirty->pdata[i];
        const AddressList *addresses = &site->lookup.addresses;
        const HostRow row = {
            .id = site->id,
            .pages = site->pages,
            .queued = site->queued,
            .reason = site->reason,
            .last_start = site->pace.last_start,
            .not_before = site->pace.not_before,
            .crawl_delay = site->pace.crawl_delay,
            .clock = site->clock,
            .address = addresses->count > 0 ? &addresses->items[0] : NULL,
            .robots = site->robots_state,
        };
        hosts_update(crawl->db, &row);
        if (crawl->node)
            cluster_tell_pace(crawl, site);
        site->dirty = false;
    }
    g_ptr_array_set_size(dirty, 0);
}

void sites_flush(Crawl *crawl)
{
    Sites *sites = &crawl->sites;
    write_changed(crawl);
    sites->latest = NULL;
    for (GList *place = sites->idle.head; place && sites->idle.length > MAX_IDLE;) {
        Site *site = place->data;
        place = place->next;
        if (site->pins == 0) {
            g_queue_unlink(&sites->idle, &site->idle_place);
            g_hash_table_remove(sites->by_name, site->name);
        }
    }
}

static void count_state(Crawl *crawl, SiteState state, int change)
{
    if (state == SITE_ACTIVE)
        crawl->activity.active_hosts += change;
    else if (state == SITE_RESTING)
        crawl->activity.resting_hosts += change;
}

void sites_set_state(Crawl *crawl, Site *site, SiteState state)
{
    if (site->state == state)
        return;
    if (site->state == SITE_IDLE)
        g_queue_unlink(&crawl->sites.idle, &site->idle_place);
    if (state == SITE_IDLE) {
        queue_drop_head(&site->queue);
        g_queue_push_tail_link(&crawl->sites.idle, &site->idle_place);
    }
    if (state != SITE_ACTIVE)
        schedule_cancel(crawl->schedule, &site->schedule_entry);
    count_state(crawl, site->state, -1);
    count_state(crawl, state, 1);
    site->state = state;
}

void sites_wake(Crawl *crawl, Site *site)
{
    if (site->state == SITE_RESTING)
        return;
    sites_set_state(crawl, site, SITE_ACTIVE);
    site->starved = false;
    const HeapNode *timer = &site->schedule_entry.timer;
    const bool already_due = heap_holds(timer) && timer->key <= crawl->now;
    if (!already_due && !site->schedule_entry.queue)
        schedule_at(crawl->schedule, &site->schedule_entry, crawl->now);
}

static void leave_on_disk(Crawl *crawl, const Site *site)
{
    if (site->id > crawl->sites.cursor)
        crawl->sites.more_after_cursor = true;
    else
        crawl->sites.more_before_cursor = true;
}

/* Up to this many hosts start at once. More start only while those have nothing to send, which
 * keeps the connections of hosts that are under way in use. */
static int64_t eager_hosts(const Crawl *crawl)
{
    return MAX(LEAST_EAGER, crawl->settings->connections);
}

static int64_t max_active(const Crawl *crawl)
{
    return MAX(LEAST_MAX_ACTIVE, 2 * crawl->settings->connections);
}

void sites_offer(Crawl *crawl, Site *site)
{
    if (site->state == SITE_IDLE && crawl->activity.active_hosts >= eager_hosts(crawl))
        leave_on_disk(crawl, site);
    else if (site->state == SITE_IDLE || site->starved)
        sites_wake(crawl, site);
}

bool sites_have_backlog(const Crawl *crawl)
{
    return crawl->sites.more_after_cursor || crawl->sites.more_before_cursor;
}

Usec sites_load_time(const Crawl *crawl)
{
    const int64_t active = crawl->activity.active_hosts;
    if (!sites_have_backlog(crawl) || active >= max_active(crawl) ||
        crawl->activity.resolving >= MAX_RESOLVING)
        return USEC_NEVER;
    if (crawl->sites.more_after_cursor || active == 0)
        return 0;
    return crawl->sites.last_rewind + (active < max_active(crawl) / 2 ? QUICK_REWIND : SLOW_REWIND);
}

void sites_load(Crawl *crawl)
{
    Sites *sites = &crawl->sites;
    if (!sites->more_after_cursor) {
        sites->cursor = 0;
        sites->more_before_cursor = false;
        sites->last_rewind = crawl->now;
    }
    write_changed(crawl);
    g_autoptr(GPtrArray) names = hosts_list_with_work(crawl->db, &sites->cursor, LOAD_BATCH);
    sites->more_after_cursor = names->len == LOAD_BATCH;
    for (guint i = 0; i < names->len; i++) {
        Site *site = sites_find(crawl, names->pdata[i]);
        if (site && site->state == SITE_IDLE)
            sites_wake(crawl, site);
    }
}

void sites_relieve_crowding(Crawl *crawl, Site *site)
{
    /* Its own robots.txt can wait on disk with it; another host's cannot. */
    if (schedule_line_length(&site->schedule_entry) < LONG_LINE ||
        !crawl->sites.more_after_cursor || crawl->activity.active_hosts < max_active(crawl) ||
        site->queue.held > 0 || site->in_flight > 0 || !origins_cancel_own_errands(site))
        return;
    sites_set_state(crawl, site, SITE_IDLE);
    crawl->sites.more_before_cursor = true;
}
