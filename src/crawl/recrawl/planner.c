#include "crawl/recrawl/planner.h"

#include "base/hash.h"
#include "crawl/recrawl/revisit.h"
#include "crawl/recrawl/timetable.h"
#include "crawl/recrawl/upkeep.h"

#include <math.h>

#define META_FIRST_NEW "first_new_url"
#define META_SPENT_UNTIL "budget_spent_until"
#define META_WEIGHED "weighed_revision"
#define META_PASS_BEGAN "pass_began_at"
#define META_PRICE "plan_price_ppb"

/* A plan is made anew this often, and sooner when links have changed. */
#define PLAN_LIFETIME DAYS(1)
#define CHANGED_PLAN_LIFETIME HOURS(2)
/* How much unused budget can be saved up, by a run from cron and by one that stays. */
#define SAVINGS_BETWEEN_RUNS DAYS(1)
#define SAVINGS_FOREVER HOURS(1)

enum {
    ROWS_PER_STEP = 1000,
    SAMPLE_SIZE = 500,
    MAX_SAMPLE_PROBES = 5000
};

static bool is_forever(const Recrawl *recrawl)
{
    return recrawl->mode & RECRAWL_FOREVER;
}

static void begin_weighing(Recrawl *recrawl)
{
    recrawl->phase = PHASE_WEIGHING;
    recrawl->links_changed = false;
    recrawl->weighed_revision = db_meta(recrawl->crawl->db, META_REVISION);
    importance_begin(recrawl->importance, recrawl->crawl);
}

Recrawl *planner_new(Crawl *crawl, unsigned mode)
{
    Db *db = crawl->db;
    Recrawl *recrawl = g_new(Recrawl, 1);
    *recrawl = (Recrawl){
        .crawl = crawl,
        .mode = mode,
        .horizon = mode & RECRAWL_FOREVER ? USEC_NEVER : crawl->now,
        .first_new = (UrlId)db_meta(db, META_FIRST_NEW),
        .queues_all = mode & RECRAWL_ALL,
        .pass_began_at = MIN(db_meta(db, META_PASS_BEGAN), crawl->now),
        .importance = importance_new(),
        .plan = {(double)db_meta(db, META_PRICE) / 1e9, to_days(crawl->settings->max_interval)},
        .spent_until = MIN(db_meta(db, META_SPENT_UNTIL), crawl->now),
        .watch = host_watch_new(db, crawl->now),
        .upkeep = upkeep_new(db),
        .folders = g_hash_table_new_full(hash_string, g_str_equal, g_free, g_free),
        .moved = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .url = g_string_new(NULL),
        .links = g_array_new(FALSE, FALSE, sizeof(StoredLink)),
    };
    if (!mode)
        return recrawl;
    if (recrawl->queues_all && recrawl->pass_began_at == 0)
        recrawl->pass_began_at = crawl->now;
    if (recrawl->first_new == 0)
        recrawl->first_new = urls_last_id(crawl->urls) + 1;
    /* Importance is estimated again only if the crawl has changed since the last estimate. */
    recrawl->links_changed = db_meta(db, META_WEIGHED) != db_meta(db, META_REVISION);
    return recrawl;
}

void planner_free(Recrawl *recrawl)
{
    importance_free(recrawl->importance);
    host_watch_free(recrawl->watch);
    upkeep_free(recrawl->upkeep);
    g_hash_table_unref(recrawl->folders);
    g_hash_table_unref(recrawl->moved);
    g_string_free(recrawl->url, TRUE);
    g_array_unref(recrawl->links);
    g_free(recrawl);
}

void planner_flush(Recrawl *recrawl)
{
    Crawl *crawl = recrawl->crawl;
    if (recrawl->first_new == 0)
        return;
    if (!recrawl->queues_all && crawl_is_idle(crawl))
        recrawl->pass_began_at = 0;
    db_set_meta(crawl->db, META_PASS_BEGAN, recrawl->pass_began_at);
    timetable_flush(recrawl);
    db_set_meta(crawl->db, META_FIRST_NEW, recrawl->first_new);
    db_set_meta(crawl->db, META_SPENT_UNTIL, recrawl->spent_until);
    upkeep_flush(recrawl);
    db_set_meta(crawl->db, META_PRICE, llround(recrawl->plan.price * 1e9));
}

/* A URL with its row and its record. */
typedef struct {
    UrlRow row;
    Url url;
    Revisit revisit;
} Page;

/* False unless it has had a response or a failure. */
static bool load_page(Recrawl *recrawl, UrlId id, Page *page)
{
    *page = (Page){0};
    if (!urls_get(recrawl->crawl->urls, id, &page->row, recrawl->url) ||
        (page->row.state != STATE_FETCHED && page->row.state != STATE_FAILED))
        return false;
    page->url = url_view(span_of_string(recrawl->url));
    timetable_read(recrawl, id, &page->url, &page->revisit);
    return true;
}

/* Sets the plan's price (see frontier/revisit_plan.h) from a sample of the pages. An error in it
 * does little harm, since pay_for_visit() enforces the budget: pages are then visited a little
 * late, or some budget is left over. */
static void set_price(Recrawl *recrawl)
{
    Crawl *crawl = recrawl->crawl;
    const UrlId last = urls_last_id(crawl->urls);
    const double share_fetched = (double)MAX(crawl->totals.pages, 1) / MAX(last, 1);
    const UrlId probes = (UrlId)MIN(MIN(SAMPLE_SIZE / share_fetched, MAX_SAMPLE_PROBES), last);
    g_autofree PageOutlook *sample = g_new(PageOutlook, probes + 1);
    size_t count = 0;
    for (UrlId probe = 0; probe < probes; probe++) {
        Page page;
        if (load_page(recrawl, (UrlId)((probe + 0.5) * last / probes) + 1, &page))
            sample[count++] = page.revisit.outlook;
    }
    const int64_t budget = crawl->settings->budget;
    recrawl->budget = budget != NO_LIMIT ? budget : MAX(crawl->totals.pages, 1);
    recrawl->plan = revisit_plan_for(sample, count, (double)recrawl->budget * probes / MAX(last, 1),
                                     recrawl->plan.max_days);
}

static void begin_planning(Recrawl *recrawl)
{
    set_price(recrawl);
    recrawl->phase = PHASE_PLANNING;
    recrawl->cursor = 0;
    recrawl->last_to_plan = urls_last_id(recrawl->crawl->urls);
    recrawl->summary = (RevisitSummary){.made_at = recrawl->crawl->now, .budget = recrawl->budget};
    recrawl->fresh_weight = recrawl->total_weight = 0;
}

static void add_to_summary(Recrawl *recrawl, const Page *page)
{
    const PageOutlook outlook = page->revisit.outlook;
    if (page->row.flags & URL_SITEMAP)
        return;
    recrawl->summary.pages[revisit_layer(outlook)]++;
    recrawl->total_weight += outlook.importance;
    recrawl->fresh_weight +=
        outlook.importance *
        revisit_freshness(outlook.rate, revisit_interval(&recrawl->plan, outlook));
}

static void plan_page(Recrawl *recrawl, Page *page)
{
    Revisit *revisit = &page->revisit;
    add_to_summary(recrawl, page);
    if (page->row.flags & URL_DUE)
        return;
    if (recrawl->queues_all && revisit->tried_at <= recrawl->pass_began_at) {
        timetable_queue(recrawl->crawl, &page->row, &page->url,
                        timetable_rank(revisit->outlook.importance));
        return;
    }
    /* A failure of the first crawl has no time of its own. */
    if (revisit->tried_at == 0)
        revisit->tried_at = recrawl->crawl->totals.last_start;
    const Usec interval = timetable_interval(recrawl, revisit, &page->row);
    const Usec due = revisit->tried_at + interval;
    if (revisit->due && (revisit->hinted || ABS(due - revisit->due) < interval / 16))
        return;
    revisit->due = due;
    timetable_write(recrawl, revisit);
}

static void plan_some_pages(Recrawl *recrawl)
{
    Crawl *crawl = recrawl->crawl;
    const UrlId last = MIN(recrawl->cursor + ROWS_PER_STEP, recrawl->last_to_plan);
    while (recrawl->cursor < last) {
        Page page;
        if (load_page(recrawl, ++recrawl->cursor, &page))
            plan_page(recrawl, &page);
        else if (page.row.reason == REASON_ROBOTS)
            upkeep_note_forbidden(recrawl, page.row.id);
    }
    if (last < recrawl->last_to_plan)
        return;
    recrawl->summary.freshness_ppm =
        recrawl->total_weight > 0 ? llround(1e6 * recrawl->fresh_weight / recrawl->total_weight)
                                  : 0;
    if (recrawl->weighed_revision)
        db_set_meta(crawl->db, META_WEIGHED, recrawl->weighed_revision);
    revisits_write_summary(crawl->db, &recrawl->summary);
    crawl_changed(crawl);
    recrawl->phase = PHASE_READY;
    recrawl->planned_at = crawl->now;
    recrawl->queues_all = false;
    recrawl->first_due = 0;
}

static Usec visit_cost(const Recrawl *recrawl)
{
    return DAYS(1) / recrawl->budget;
}

static void pay_for_visit(Recrawl *recrawl)
{
    const Usec cost = visit_cost(recrawl);
    const Usec savings = MAX(is_forever(recrawl) ? SAVINGS_FOREVER : SAVINGS_BETWEEN_RUNS, cost);
    recrawl->spent_until =
        MAX(recrawl->spent_until, MIN(recrawl->crawl->now, recrawl->horizon) - savings) + cost;
}

static Usec release_time(const Recrawl *recrawl)
{
    if (!recrawl->mode || recrawl->planned_at == 0)
        return USEC_NEVER;
    const Usec time = MAX(recrawl->first_due, recrawl->spent_until + visit_cost(recrawl));
    return time <= recrawl->horizon ? time : USEC_NEVER;
}

static void release(Recrawl *recrawl, UrlId id)
{
    Page page;
    if (!load_page(recrawl, id, &page)) {
        revisits_read(recrawl->crawl->db, id, &page.revisit);
    } else if (!(page.row.flags & URL_DUE)) {
        timetable_queue(recrawl->crawl, &page.row, &page.url,
                        timetable_rank(page.revisit.outlook.importance));
        pay_for_visit(recrawl);
    }
    page.revisit.due = 0;
    timetable_write(recrawl, &page.revisit);
}

static void release_due_pages(Recrawl *recrawl)
{
    for (int step = 0; step < ROWS_PER_STEP && release_time(recrawl) <= recrawl->crawl->now;
         step++) {
        UrlId id = 0;
        recrawl->first_due = revisits_first_due(recrawl->crawl->db, &id);
        if (release_time(recrawl) <= recrawl->crawl->now)
            release(recrawl, id);
    }
}

static Usec plan_time(const Recrawl *recrawl)
{
    if (recrawl->phase != PHASE_READY || (recrawl->mode && recrawl->planned_at == 0))
        return 0;
    if (!is_forever(recrawl))
        return USEC_NEVER;
    return recrawl->planned_at + (recrawl->links_changed ? CHANGED_PLAN_LIFETIME : PLAN_LIFETIME);
}

static void advance_plan(Recrawl *recrawl)
{
    if (recrawl->phase == PHASE_PLANNING)
        plan_some_pages(recrawl);
    else if (recrawl->phase == PHASE_READY && recrawl->links_changed)
        begin_weighing(recrawl);
    else if (recrawl->phase == PHASE_READY || !importance_step(recrawl->importance, recrawl->crawl))
        begin_planning(recrawl);
}

static bool is_host_busy(const char *name, void *user)
{
    Crawl *crawl = ((Recrawl *)user)->crawl;
    const Host *host = crawl_is_idle(crawl) ? NULL : host_cache_find(crawl->hosts, name);
    return host && host->queue.length > 0 && host->state != HOST_RESTING;
}

static bool call_witness(UrlId id, void *user)
{
    Recrawl *recrawl = user;
    Crawl *crawl = recrawl->crawl;
    Page page;
    if (!load_page(recrawl, id, &page) ||
        host_cache_get(crawl->hosts, page.url.host)->state == HOST_RESTING)
        return false;
    timetable_queue(crawl, &page.row, &page.url, WITNESS_RANK);
    if (recrawl->budget > 0 && !(recrawl->mode & RECRAWL_ALL))
        pay_for_visit(recrawl);
    return true;
}

static void release_response(const HeldResponse *held, void *user)
{
    revisit_release(user, held->id, &held->response);
}

static Usec watch_time(const Recrawl *recrawl)
{
    return host_watch_time(recrawl->watch, crawl_is_idle(recrawl->crawl));
}

static void watch_hosts(Recrawl *recrawl)
{
    const HostWatchActions actions = {is_host_busy, call_witness, release_response, recrawl};
    host_watch_work(recrawl->watch, &actions, recrawl->crawl->now);
    crawl_changed(recrawl->crawl);
}

Usec planner_time(const Recrawl *recrawl)
{
    const Usec planned = MIN(plan_time(recrawl), release_time(recrawl));
    return MIN(planned, MIN(watch_time(recrawl), upkeep_time(recrawl)));
}

void planner_work(Recrawl *recrawl)
{
    if (plan_time(recrawl) <= recrawl->crawl->now)
        advance_plan(recrawl);
    release_due_pages(recrawl);
    if (watch_time(recrawl) <= recrawl->crawl->now)
        watch_hosts(recrawl);
    upkeep_work(recrawl);
}

static void make_due_by(Recrawl *recrawl, Revisit *revisit, Usec due)
{
    revisit->due = revisit->due ? MIN(revisit->due, due) : due;
    revisit->hinted = true;
    timetable_write(recrawl, revisit);
}

Usec planner_hint(Recrawl *recrawl, UrlId id, const Url *url, Usec modified)
{
    Crawl *crawl = recrawl->crawl;
    if (modified > crawl->now + DAYS(1))
        return 0;
    /* A date without a time, which is read as its midnight, stands for any time of that day. */
    const Usec latest = modified % DAYS(1) == 0 ? modified + DAYS(1) : modified;
    const bool is_open = latest != modified && latest > crawl->now;
    Revisit revisit;
    if (recrawl->mode && timetable_read(recrawl, id, url, &revisit) && revisit.due != 0) {
        if (MIN(is_open ? modified : latest, crawl->now) > revisit.tried_at)
            make_due_by(recrawl, &revisit, MIN(crawl->now, recrawl->horizon));
        else if (is_open)
            make_due_by(recrawl, &revisit, latest);
    }
    return is_open ? latest : 0;
}

void planner_read_again(Recrawl *recrawl, UrlId sitemap, const Url *url, Usec when)
{
    Revisit revisit;
    timetable_read(recrawl, sitemap, url, &revisit);
    make_due_by(recrawl, &revisit, when);
}
