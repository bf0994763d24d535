#include "crawl/pipeline/dispatch.h"

#include "base/hash.h"
#include "crawl/pipeline/addresses.h"
#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/pacing.h"
#include "crawl/pipeline/record.h"
#include "crawl/pipeline/robots_request.h"
#include "crawl/pipeline/rules.h"
#include "crawl/pipeline/sessions.h"
#include "crawl/pipeline/transfers.h"
#include "crawl/pipeline/url_request.h"
#include "store/doubts.h"

enum {
    /* One call looks at no more hosts and URLs than this, so that it never stalls the loop. */
    MAX_STEPS = 500,
    /* With this many look-ups under way, no more hosts are loaded from disk. */
    MAX_RESOLVING = 1000
};

/* A file on disk troubles no host, so only an extension can hold it back. */
static bool may_start(Crawl *crawl, const Job *job)
{
    return job->is_on_disk ? extensions_let_start(crawl, job->host, &job->request.addresses)
                           : pacing_may_start(crawl, job->host, &job->request.addresses);
}

static Job *try_auxiliary_request(Crawl *crawl, Host *host)
{
    Job *job = g_queue_peek_head(&host->auxiliary);
    const Clearance clearance = job->is_on_disk ? (Clearance){0} : addresses_clear(crawl, job);
    if (clearance.refusal) {
        job->kind->give_up(crawl, g_queue_pop_head(&host->auxiliary), clearance.refusal);
        host_cache_wake(crawl->hosts, host);
        return NULL;
    }
    if (clearance.wait || !may_start(crawl, job))
        return NULL;
    transfers_start(crawl, g_queue_pop_head(&host->auxiliary));
    return job;
}

/* Takes the URL off the head of its queue without a request, and lets the host go on. */
static void pass_over(Crawl *crawl, const Job *job)
{
    frontier_take(crawl->frontier, &job->host->queue, job->id);
    frontier_release(crawl->frontier, &job->host->queue, job->id);
    host_cache_wake(crawl->hosts, job->host);
}

static void postpone(Crawl *crawl, const Job *job, const UrlRow *row)
{
    UrlRow after = *row;
    after.rank = rank_postponed(hash_fingerprint(job->request.url.text));
    admit_update(crawl, job->host, row, &after);
    pass_over(crawl, job);
}

/* Nothing is cut while a page of the host is in flight, since that page may yet vouch for it. */
static Clearance clear_of_traps(Crawl *crawl, const Job *job, const UrlRow *row)
{
    const Url *url = &job->request.url;
    const TrapVerdict verdict = traps_judge(crawl->traps, url, row, job->host->pages == 0);
    if (verdict.postpone)
        postpone(crawl, job, row);
    if (verdict.postpone || (verdict.cut && job->host->pages_in_flight > 0))
        return (Clearance){.wait = true};
    if (verdict.cut)
        traps_note_cut(crawl->traps, verdict);
    return (Clearance){.refusal = verdict.cut};
}

static bool is_stopped(Clearance clearance)
{
    return clearance.wait || clearance.refusal;
}

/* The cheap checks come first, so that a URL that the rules refuse costs no request at all. */
static Clearance clear(Crawl *crawl, Job *job, const UrlRow *row)
{
    const Verdict verdict = rules_judge(crawl, job->host, &job->request.url, row);
    if (verdict.probe)
        job->kind = &probe_kind;
    Clearance clearance = {.refusal = verdict.refusal};
    if (job->is_on_disk)
        return clearance;
    if (!is_stopped(clearance) && !verdict.probe)
        clearance = clear_of_traps(crawl, job, row);
    if (!is_stopped(clearance))
        clearance = addresses_clear(crawl, job);
    if (!is_stopped(clearance))
        clearance = robots_request_clear(crawl, job, row);
    /* robots.txt may allow /doc and yet forbid /doc;jsessionid=1. */
    if (!is_stopped(clearance) && sessions_apply(crawl, job))
        clearance = robots_request_clear(crawl, job, row);
    return clearance;
}

static void refuse(Crawl *crawl, const Job *job, const UrlRow *row, Clearance clearance)
{
    const Reason reason = clearance.refusal;
    if (reason_is_failure(reason))
        doubts_write(crawl->db, row->id, clearance.doubt);
    pass_over(crawl, job);
    sessions_forget(crawl, row->id);
    cookie_gates_forget(crawl->gates, row->id);
    if (!extensions_take_refusal(crawl, job, row, reason, clearance.is_unreachable))
        record_refusal(crawl, job, row, reason, clearance.is_unreachable);
    if (clearance.is_unreachable)
        host_cache_set_reason(crawl->hosts, job->host, reason);
}

static Job *start_url(Crawl *crawl, Job *job, const UrlRow *row)
{
    Host *host = job->host;
    frontier_take(crawl->frontier, &host->queue, row->id);
    sessions_forget(crawl, row->id);
    job->request.head = job->kind->is_probe && !(row->flags & URL_NO_HEAD);
    job->spends_budget = job->kind == &page_kind && !(row->flags & URL_DUE);
    if (job->spends_budget && !rank_is_postponed(row->rank))
        host->clock = MAX(host->clock, row->rank);
    transfers_start(crawl, job);
    EXTENSIONS_TELL(crawl, prepare_request, job, row);
    return job;
}

/* A parked domain may stand in line for hours at the host that its robots.txt redirects to. It
 * gives up its place among the active hosts meanwhile, and is woken when the file has come. */
static void step_aside(Crawl *crawl, Host *host)
{
    if (host->queue.held == 0 && host->in_flight == 0 && g_queue_is_empty(&host->auxiliary))
        host_cache_set_state(crawl->hosts, host, HOST_IDLE);
}

static Job *try_url(Crawl *crawl, Host *host, UrlId id)
{
    g_autoptr(Job) job = job_new(&page_kind, host, SPAN(""));
    UrlRow row;
    if (!urls_get(crawl->urls, id, &row, job->url)) {
        db_fail_as_damaged(crawl->db, "a queued URL has vanished");
        return NULL;
    }
    job_url_changed(job);
    job->id = id;
    job->is_on_disk = settings_is_in_folder(crawl->settings, job->request.url.text);
    if (row.flags & URL_SITEMAP)
        job->kind = &sitemap_kind;

    const Clearance clearance = clear(crawl, job, &row);
    if (clearance.refusal)
        refuse(crawl, job, &row, clearance);
    if (clearance.waits_on_other_host)
        step_aside(crawl, host);
    if (is_stopped(clearance) || !may_start(crawl, job))
        return NULL;
    return start_url(crawl, g_steal_pointer(&job), &row);
}

static Job *try_host(Crawl *crawl, Host *host)
{
    host_cache_set_state(crawl->hosts, host, HOST_ACTIVE);
    if (!transfers_have_room_at(crawl, host))
        return NULL;
    if (!g_queue_is_empty(&host->auxiliary))
        return try_auxiliary_request(crawl, host);

    const NextUrl next =
        frontier_peek(crawl->frontier, &host->queue, host->pace.failed_urls > 0, crawl->now);
    if (next.id)
        return try_url(crawl, host, next.id);
    host->is_starved = true;
    if (next.next_retry != USEC_NEVER)
        schedule_at(host_cache_schedule(crawl->hosts), &host->schedule_entry, next.next_retry);
    else if (host->queue.held == 0 && host->in_flight == 0)
        host_cache_set_state(crawl->hosts, host, HOST_IDLE);
    return NULL;
}

Usec dispatch_time(const Crawl *crawl)
{
    if (!transfers_have_room(crawl) || extensions_hold_back(crawl))
        return USEC_NEVER;
    const Usec scheduled = schedule_next_time(host_cache_schedule(crawl->hosts));
    const Usec loaded = dns_cache_count_pending(crawl->dns) < MAX_RESOLVING
                            ? host_cache_load_time(crawl->hosts)
                            : USEC_NEVER;
    return MIN(scheduled, loaded);
}

const Job *dispatch_next(Crawl *crawl)
{
    for (int step = 0; step < MAX_STEPS && dispatch_time(crawl) <= crawl->now; step++) {
        ScheduleEntry *entry = schedule_take(host_cache_schedule(crawl->hosts), crawl->now);
        if (!entry) {
            host_cache_load(crawl->hosts);
            continue;
        }
        Host *host = HEAP_OWNER(entry, Host, schedule_entry);
        const Job *job = try_host(crawl, host);
        if (job)
            return job;
        host_cache_relieve_crowding(crawl->hosts, host);
    }
    return NULL;
}
