#include "crawl/outlook.h"

#include "crawl/pipeline/state.h"

/* BOTTLENECK_NONE if the host's pace would let a request start. */
static Bottleneck cause_of_pace(const Pace *pace, Usec delay, Usec now)
{
    const Usec due = pace_due(pace, delay);
    if (due <= now)
        return BOTTLENECK_NONE;
    if (due == pace->not_before)
        return BOTTLENECK_PAUSE;
    if (due == pace->rest_until)
        return BOTTLENECK_SLOWDOWN;
    return pace->crawl_delay > delay ? BOTTLENECK_CRAWL_DELAY : BOTTLENECK_DELAY;
}

/* A response that takes 0.7 s does not bound a host that is asked once a second. */
static Bottleneck cause_in_flight(const Crawl *crawl, Usec now)
{
    const Job *oldest = crawl->in_flight.jobs.head->data;
    const Bottleneck pace = cause_of_pace(&oldest->host->pace, crawl->settings->delay, now);
    return pace ? pace : BOTTLENECK_RESPONSES;
}

static Bottleneck cause_on_schedule(const Crawl *crawl, Usec now)
{
    const Schedule *schedule = host_cache_schedule(crawl->hosts);
    ScheduleEntry *next = schedule_next(schedule);
    if (!next || schedule_next_time(schedule) <= now)
        return BOTTLENECK_NONE;
    if (next->queue)
        return BOTTLENECK_IP_DELAY;
    const Host *host = HEAP_OWNER(next, Host, schedule_entry);
    const Bottleneck pace = cause_of_pace(&host->pace, crawl->settings->delay, now);
    return pace ? pace : BOTTLENECK_RETRIES;
}

/* Most active hosts are in flight, being resolved, or on the schedule. One host of the largest of
 * those groups speaks for all. */
static Bottleneck bottleneck_of(const Crawl *crawl, Usec now)
{
    const int64_t in_flight = crawl->in_flight.jobs.length;
    const int64_t resolving = dns_cache_count_pending(crawl->dns);
    const int64_t scheduled = host_cache_count(crawl->hosts, HOST_ACTIVE) - in_flight - resolving;
    if (in_flight >= crawl->in_flight.limit && scheduled > 0)
        return BOTTLENECK_CONNECTIONS;
    if (in_flight > 0 && in_flight >= MAX(resolving, scheduled))
        return cause_in_flight(crawl, now);
    if (resolving > 0 && resolving >= scheduled)
        return BOTTLENECK_NAMES;
    return scheduled > 0 ? cause_on_schedule(crawl, now) : BOTTLENECK_NONE;
}

Outlook crawl_outlook(const Crawl *crawl, Usec now)
{
    return (Outlook){
        .bottleneck = bottleneck_of(crawl, now),
        .ends_with_queue = !crawl->mode.never_ends && !crawl->mode.is_shared,
        .pages = crawl->totals.pages,
    };
}
