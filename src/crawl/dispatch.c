/* A request leaves only through start(), and only once may_start() has agreed: that is all the
 * pacing there is. A host that must wait is either on the schedule or is woken by whatever it waits
 * for: a look-up, a robots.txt, a transfer or a new URL. */
#include "crawl/dispatch.h"

#include "base/hash.h"
#include "crawl/admit.h"
#include "crawl/cluster/hooks.h"
#include "crawl/job.h"
#include "crawl/origins.h"
#include "crawl/queue.h"
#include "crawl/record.h"
#include "crawl/recrawl/revisit.h"
#include "crawl/rules.h"
#include "crawl/sessions.h"
#include "crawl/sites.h"
#include "crawl/traps.h"
#include "crawl/typed.h"
#include "crawl/websub/calls.h"
#include "store/doubts.h"

/* One call looks at no more hosts and URLs than this, so that it never stalls the loop. */
enum {
    MAX_STEPS = 500
};

/* A thirtieth of the delay is the most that dispatch_note_arrival() adds. */
#define MARGIN_DIVISOR 30

/* Servers close idle connections after about this long anyway. */
#define KEEP_ALIVE SECONDS(30)

void dispatch_set_aside(Crawl *crawl, Site *site, Reason reason, Usec when)
{
    sites_set_reason(crawl, site, reason);
    sites_set_state(crawl, site, SITE_RESTING);
    schedule_at(crawl->schedule, &site->schedule_entry, when);
    origins_refuse_visitors(crawl, site);
}

static Usec interval_of(const Crawl *crawl, const Site *site)
{
    return MAX(crawl->settings->delay, site->pace.crawl_delay);
}

/* Whether the pages in flight would use up what is left of a budget. They may yet fail, so the next
 * URL can be neither sent nor skipped. */
static bool is_spoken_for(int64_t pages, int64_t in_flight, int64_t budget)
{
    return pages < budget && pages + in_flight >= budget;
}

static bool has_free_slot(const Crawl *crawl, const Site *site)
{
    const Settings *settings = crawl->settings;
    /* While a request is still connecting, nobody knows when its server will see it. */
    if (site->unsent > 0 && interval_of(crawl, site) > 0)
        return false;
    return site->in_flight < (site->pace.penalty > 0 ? 1 : settings->host_connections) &&
           !is_spoken_for(site->pages, site->pages_in_flight, settings->max_pages_per_host);
}

/* If not, the host will be looked at again when it may. */
static bool may_start(Crawl *crawl, Site *site, const AddressList *addresses)
{
    const Usec delay = crawl->settings->delay;
    if (crawl->node)
        cluster_inherit_pace(crawl, site);
    const Usec due = pace_due(&site->pace, delay);
    if (due > crawl->now) {
        const Reason long_wait = pace_long_wait(&site->pace, delay, crawl->now);
        if (long_wait)
            dispatch_set_aside(crawl, site, long_wait, due);
        else
            schedule_at(crawl->schedule, &site->schedule_entry, due);
        return false;
    }
    if (crawl->node && !cluster_has_leases(crawl, site, addresses))
        return false;
    return addresses->count == 0 ||
           schedule_claim(crawl->schedule, &site->schedule_entry, &addresses->items[0], crawl->now);
}

static void note_start(Crawl *crawl, const Job *job)
{
    job->site->pace.last_start = crawl->last_start = crawl->now;
    sites_touch(crawl, job->site);
    if (job->request.addresses.count > 0)
        schedule_used(crawl->schedule, &job->request.addresses.items[0], crawl->now);
}

static Job *start(Crawl *crawl, Job *job)
{
    Site *site = job->site;
    g_strfreev(job->request.headers);
    job->request.headers = job->subscription ? NULL : typed_headers(crawl, job);
    job->request.is_probe = job->probe;
    job->request.last_for_a_time = interval_of(crawl, site) > KEEP_ALIVE;
    job->request.unpaced = interval_of(crawl, site) == 0 && crawl->settings->ip_delay == 0;
    job->started_at = crawl->now;
    job->sent_at = 0;
    note_start(crawl, job);

    site->lookup.unused = false;
    site->in_flight++;
    site->unsent++;
    g_queue_push_tail_link(&crawl->jobs, &job->in_flight);
    crawl->activity.run_requests++;
    if (has_free_slot(crawl, site))
        sites_wake(crawl, site);
    return job;
}

void crawl_sent(Crawl *crawl, Usec now, const Request *request)
{
    crawl->now = now;
    Job *job = job_of(request);
    note_start(crawl, job);
    const bool is_repeat = job->sent_at != 0;
    job->sent_at = now;
    if (is_repeat)
        return;
    job->site->unsent--;
    if (has_free_slot(crawl, job->site))
        sites_wake(crawl, job->site);
}

void dispatch_note_arrival(Crawl *crawl, const Job *job, Usec wait)
{
    Pace *pace = &job->site->pace;
    const Usec for_host = job->sent_at + MIN(wait, interval_of(crawl, job->site) / MARGIN_DIVISOR);
    pace->last_start = MAX(pace->last_start, for_host);
    sites_touch(crawl, job->site);
    if (job->request.addresses.count > 0)
        schedule_used(crawl->schedule, &job->request.addresses.items[0],
                      job->sent_at + MIN(wait, crawl->settings->ip_delay / MARGIN_DIVISOR));
}

static Job *try_errand(Crawl *crawl, Site *site)
{
    Job *errand = g_queue_peek_head(&site->errands);
    Request *request = &errand->request;
    const Clearance clearance = names_clear(crawl, site, &request->url, &request->addresses);
    if (clearance.refusal) {
        g_queue_pop_head(&site->errands);
        if (errand->subscription)
            calls_give_up(crawl, errand, clearance.refusal);
        else
            origins_give_up(crawl, errand, clearance.refusal);
        sites_wake(crawl, site);
        return NULL;
    }
    if (clearance.wait || !may_start(crawl, site, &request->addresses))
        return NULL;
    return start(crawl, g_queue_pop_head(&site->errands));
}

static void postpone(Crawl *crawl, const Job *job, const UrlRow *row)
{
    UrlRow after = *row;
    after.rank = rank_postponed(hash_fingerprint(job->request.url.text));
    admit_update(crawl, job->site, row, &after);
    queue_take(crawl, job->site, row->id);
    queue_release(crawl, job->site, row->id);
    sites_wake(crawl, job->site);
}

/* Nothing is cut while a page of the host is in flight, since that may yet prove it real. */
static Clearance clear_of_traps(Crawl *crawl, const Job *job, const UrlRow *row)
{
    const Url *url = &job->request.url;
    const TrapVerdict verdict = traps_judge(crawl->traps, url, row, job->site->pages == 0);
    if (verdict.postpone)
        postpone(crawl, job, row);
    if (verdict.postpone || (verdict.cut && job->site->pages_in_flight > 0))
        return (Clearance){.wait = true};
    if (verdict.cut)
        traps_note_cut(crawl->traps, verdict);
    return (Clearance){.refusal = verdict.cut};
}

/* The cheap questions come first, so that a URL that the rules refuse costs no request at all. */
static Clearance clear(Crawl *crawl, Job *job, const UrlRow *row, bool *unreachable)
{
    const Url *url = &job->request.url;
    const Verdict verdict = rules_judge(crawl, job->site, url, row);
    job->probe = verdict.probe;
    if (verdict.refusal)
        return (Clearance){.refusal = verdict.refusal};
    const Clearance traps = job->probe ? (Clearance){0} : clear_of_traps(crawl, job, row);
    if (traps.wait || traps.refusal)
        return traps;

    const Clearance name = names_clear(crawl, job->site, url, &job->request.addresses);
    *unreachable = name.refusal == REASON_DNS;
    if (name.wait || name.refusal)
        return name;
    const Clearance robots = origins_clear_job(crawl, job, row, unreachable);
    if (robots.wait || robots.refusal || !sessions_apply(crawl, job))
        return robots;
    return origins_clear_job(crawl, job, row, unreachable); /* it may forbid session ids */
}

static void refuse(Crawl *crawl, const Job *job, const UrlRow *row, Reason reason, bool unreachable)
{
    queue_take(crawl, job->site, row->id);
    queue_release(crawl, job->site, row->id);
    sessions_forget(crawl, row->id);
    gates_forget(crawl->gates, row->id);
    if (row->flags & URL_DUE)
        revisit_record_refusal(crawl, job, row, reason, unreachable);
    else
        record_refusal(crawl, job, row, reason, unreachable);
    if (unreachable)
        sites_set_reason(crawl, job->site, reason);
    sites_wake(crawl, job->site);
}

static Job *start_url(Crawl *crawl, Job *job, const UrlRow *row)
{
    Site *site = job->site;
    queue_take(crawl, site, row->id);
    sessions_forget(crawl, row->id);
    job->request.head = job->probe && !(row->flags & URL_NO_HEAD);
    const bool again = row->flags & URL_DUE;
    job->spends_budget = !job->probe && !job->sitemap && !again;
    if (job->spends_budget) {
        if (!rank_is_postponed(row->rank))
            site->clock = MAX(site->clock, row->rank);
        site->pages_in_flight++;
        crawl->pages_in_flight++;
    }
    start(crawl, job);
    if (again)
        revisit_add_validators(crawl, job, row);
    return job;
}

static Job *try_url(Crawl *crawl, Site *site, UrlId id)
{
    g_autoptr(Job) job = job_new(site, SPAN(""));
    UrlRow row;
    if (!urls_get(crawl->urls, id, &row, job->url)) {
        db_fail_as_damaged(crawl->db, "a queued URL has vanished");
        return NULL;
    }
    job_url_changed(job);
    job->id = id;
    job->sitemap = row.flags & URL_SITEMAP;

    bool unreachable = false;
    const Clearance clearance = clear(crawl, job, &row, &unreachable);
    if (reason_is_failure(clearance.refusal))
        doubts_write(crawl->db, id, clearance.doubt);
    if (clearance.refusal)
        refuse(crawl, job, &row, clearance.refusal, unreachable);
    if (clearance.refusal || clearance.wait || !may_start(crawl, site, &job->request.addresses))
        return NULL;
    return start_url(crawl, g_steal_pointer(&job), &row);
}

static Job *try_site(Crawl *crawl, Site *site)
{
    sites_set_state(crawl, site, SITE_ACTIVE);
    if (!has_free_slot(crawl, site))
        return NULL;
    if (!g_queue_is_empty(&site->errands))
        return try_errand(crawl, site);

    Usec later = USEC_NEVER;
    const UrlId id = queue_peek(crawl, site, &later);
    if (id)
        return try_url(crawl, site, id);
    site->starved = true;
    if (later != USEC_NEVER)
        schedule_at(crawl->schedule, &site->schedule_entry, later);
    else if (site->queue.held == 0 && site->in_flight == 0)
        sites_set_state(crawl, site, SITE_IDLE);
    return NULL;
}

Usec dispatch_time(const Crawl *crawl)
{
    if (crawl->jobs.length >= crawl->max_in_flight || crawl->old_anchors ||
        is_spoken_for(crawl->pages, crawl->pages_in_flight, crawl->settings->max_pages) ||
        (crawl->node && cluster_holds_back(crawl)))
        return USEC_NEVER;
    return MIN(schedule_next_time(crawl->schedule), sites_load_time(crawl));
}

const Request *crawl_next(Crawl *crawl, Usec now)
{
    crawl->now = now;
    for (int step = 0; step < MAX_STEPS && dispatch_time(crawl) <= now; step++) {
        ScheduleEntry *schedule_entry = schedule_take(crawl->schedule, now);
        if (!schedule_entry) {
            sites_load(crawl);
            continue;
        }
        Site *site = HEAP_OWNER(schedule_entry, Site, schedule_entry);
        const Job *job = try_site(crawl, site);
        if (job)
            return &job->request;
        sites_relieve_crowding(crawl, site);
    }
    return NULL;
}
