#include "crawl/pipeline/pacing.h"

#include "crawl/pipeline/extension.h"
#include "web/fields.h"

/* pacing_note_first_byte() adds at most a thirtieth of the delay. */
#define MARGIN_DIVISOR 30

#define DEAD_HOST_REST HOURS(1)

Usec pacing_interval(const Crawl *crawl, const Host *host)
{
    return MAX(crawl->settings->delay, host->pace.crawl_delay);
}

/* If a.example/robots.txt redirects here, a.example must not wait for as long as this host rests.
 */
static void give_up_for_other_hosts(Crawl *crawl, Host *host, Reason reason)
{
    for (guint left = host->auxiliary.length; left > 0; left--) {
        Job *job = g_queue_pop_head(&host->auxiliary);
        if (job->waiter && job->waiter != host)
            job->kind->give_up(crawl, job, reason);
        else
            g_queue_push_tail(&host->auxiliary, job);
    }
}

void pacing_set_aside(Crawl *crawl, Host *host, Reason reason, Usec when)
{
    host_cache_set_reason(crawl->hosts, host, reason);
    host_cache_set_state(crawl->hosts, host, HOST_RESTING);
    schedule_at(host_cache_schedule(crawl->hosts), &host->schedule_entry, when);
    give_up_for_other_hosts(crawl, host, reason);
}

bool pacing_may_start(Crawl *crawl, Host *host, const AddressList *addresses)
{
    Schedule *schedule = host_cache_schedule(crawl->hosts);
    const Usec delay = crawl->settings->delay;
    EXTENSIONS_TELL(crawl, adjust_pace, host);
    const Usec due = pace_due(&host->pace, delay);
    if (due > crawl->now) {
        const Reason long_wait = pace_long_wait(&host->pace, delay, crawl->now);
        if (long_wait)
            pacing_set_aside(crawl, host, long_wait, due);
        else
            schedule_at(schedule, &host->schedule_entry, due);
        return false;
    }
    if (!extensions_let_start(crawl, host, addresses))
        return false;
    return addresses->count == 0 ||
           schedule_claim(schedule, &host->schedule_entry, &addresses->items[0], crawl->now);
}

static void note_address_used(Crawl *crawl, const Job *job, Usec when)
{
    if (job->request.addresses.count > 0)
        schedule_used(host_cache_schedule(crawl->hosts), &job->request.addresses.items[0], when);
}

void pacing_note_start(Crawl *crawl, const Job *job)
{
    job->host->pace.last_start = crawl->totals.last_start = crawl->now;
    host_cache_touch(crawl->hosts, job->host);
    note_address_used(crawl, job, crawl->now);
}

void pacing_note_first_byte(Crawl *crawl, const Job *job, Usec wait)
{
    Pace *pace = &job->host->pace;
    const Usec margin = pacing_interval(crawl, job->host) / MARGIN_DIVISOR;
    const Usec arrival = job->sent_at + MIN(wait, margin);
    pace->last_start = MAX(pace->last_start, arrival);
    host_cache_touch(crawl->hosts, job->host);
    note_address_used(crawl, job,
                      job->sent_at + MIN(wait, crawl->settings->ip_delay / MARGIN_DIVISOR));
}

static void save_pause(Crawl *crawl, Host *host)
{
    host_cache_touch(crawl->hosts, host);
    crawl_commit_within(crawl, URGENT_COMMIT);
}

/* When /shop/1 and /shop/2 fail, /shop/3 is likely to fail too. So before a host is taken for dead,
 * a URL from the far end of its queue is tried. */
static void try_far_end_of_queue(Crawl *crawl, Host *host)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_list_queued_last(crawl->urls, host->id, host->queue.held + 1, ids);
    for (guint i = ids->len; i-- > 0;)
        frontier_prefer(crawl->frontier, &host->queue, g_array_index(ids, UrlId, i));
}

void pacing_note_response(Crawl *crawl, Host *host, const UrlRow *row, const Response *response,
                          const RetryPolicy *policy)
{
    const Usec delay = crawl->settings->delay;
    const Usec retry_after =
        response->status >= 300 ? fields_retry_after(response, crawl->now) : -1;
    if (retry_after > 0) {
        pace_pause(&host->pace, retry_after, crawl->now);
        save_pause(crawl, host);
    }
    if (!policy) {
        pace_responded(&host->pace, delay, response->wait, crawl->now);
        if (host->state != HOST_RESTING)
            host_cache_set_reason(crawl->hosts, host, REASON_NONE);
        return;
    }
    pace_troubled(&host->pace, delay, retry_after >= 0 ? TROUBLE_PAUSES : policy->trouble,
                  retry_after, row->attempts == 0, crawl->now);
    if (host->pace.not_before > crawl->now)
        save_pause(crawl, host);
    if (host->pace.failed_urls % 2 == 0 && host->pace.failed_urls > 0)
        try_far_end_of_queue(crawl, host);
    if (pace_is_dead(&host->pace, crawl->now)) {
        pace_forgive(&host->pace);
        pacing_set_aside(crawl, host, policy->host_reason, crawl->now + DEAD_HOST_REST);
    }
}

void pacing_obey_retry_after(Crawl *crawl, Host *host, const Response *response)
{
    const Usec retry_after = fields_retry_after(response, crawl->now);
    if (retry_after < 0)
        return;
    pace_troubled(&host->pace, crawl->settings->delay, TROUBLE_PAUSES, retry_after, false,
                  crawl->now);
    save_pause(crawl, host);
}
