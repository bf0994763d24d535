#include "frontier/pace.h"

#define MAX_RETRY_AFTER DAYS(30)
#define LEAST_PENALTY MILLISECONDS(50)
#define MAX_LATENCY_SLOWDOWN SECONDS(30)
/* Differences in response time below this are noise. */
#define LATENCY_NOISE MILLISECONDS(100)

/* A failure that suggests that the host is down (a timeout, a 502) counts four times as much as a
 * 500. */
enum {
    OUTAGE_WEIGHT = 4
};

static Usec interval(const Pace *pace, Usec delay)
{
    return MAX(delay, pace->crawl_delay);
}

Usec pace_due(const Pace *pace, Usec delay)
{
    const Usec paced = pace->last_start ? pace->last_start + interval(pace, delay) : 0;
    return MAX(paced, MAX(pace->not_before, pace->rest_until));
}

Reason pace_long_wait(const Pace *pace, Usec delay, Usec now)
{
    /* The user's own delay is waited out, however long. */
    const Usec limit = MAX(now + PACE_PATIENCE, pace->last_start + delay);
    if (pace->not_before > limit)
        return REASON_THROTTLED;
    return pace->last_start + pace->crawl_delay > limit ? REASON_CRAWL_DELAY : REASON_NONE;
}

static Usec latency_slowdown(const Pace *pace)
{
    const Usec excess = pace->recent_wait - 2 * pace->usual_wait;
    return excess > LATENCY_NOISE ? MIN(excess, MAX_LATENCY_SLOWDOWN) : 0;
}

static void rest(Pace *pace, Usec delay, Usec now)
{
    const Usec slowdown = pace->penalty + latency_slowdown(pace);
    if (slowdown > 0)
        pace->rest_until = MAX(pace->last_start + interval(pace, delay), now) + slowdown;
}

static void note_wait(Pace *pace, Usec wait)
{
    if (pace->usual_wait == 0)
        pace->usual_wait = pace->recent_wait = MAX(wait, 1);
    /* Limits the effect of one slow page: it takes several to make the host count as slow. */
    wait = CLAMP(wait, 1, 4 * pace->recent_wait + 2 * LATENCY_NOISE);
    pace->recent_wait += (wait - pace->recent_wait) / (wait > pace->recent_wait ? 2 : 4);
    /* The usual time rises slowly, so a host that stays slower is in the end accepted as such. */
    pace->usual_wait += (wait - pace->usual_wait) / (wait > pace->usual_wait ? 128 : 8);
}

void pace_forgive(Pace *pace)
{
    pace->failed_urls = 0;
    pace->failure_weight = 0;
}

void pace_responded(Pace *pace, Usec delay, Usec wait, Usec now)
{
    note_wait(pace, wait);
    pace_forgive(pace);
    pace->penalty = pace->penalty > LEAST_PENALTY / 4 ? pace->penalty * 3 / 4 : 0;
    rest(pace, delay, now);
}

void pace_pause(Pace *pace, Usec pause, Usec now)
{
    pace->not_before = MAX(pace->not_before, now + MIN(pause, MAX_RETRY_AFTER));
}

Usec pace_end_of_pause(Usec not_before, Usec last_start, Usec now)
{
    const Usec ahead_by = MAX(last_start - now, 0);
    const Usec end = MAX(not_before - ahead_by, 0);
    /* No server can have asked for more, so the clock that wrote this was wrong. */
    return end > now + MAX_RETRY_AFTER + DAYS(1) ? 0 : end;
}

void pace_troubled(Pace *pace, Usec delay, Trouble trouble, Usec retry_after, bool first_try,
                   Usec now)
{
    if (trouble == TROUBLE_NONE)
        return;
    const Usec step = MAX(delay / 2, LEAST_PENALTY);
    pace->penalty = CLAMP(pace->penalty * 2, step, 16 * step);
    rest(pace, delay, now);

    if (first_try && pace->failed_urls++ == 0)
        pace->failing_since = now;
    if (first_try)
        pace->failure_weight += trouble == TROUBLE_SLOWS ? 1 : OUTAGE_WEIGHT;
    if (trouble == TROUBLE_PAUSES)
        pace_pause(pace, retry_after >= 0 ? retry_after : retry_wait(pace->failed_urls), now);
}

bool pace_is_dead(const Pace *pace, Usec now)
{
    const Usec failing_for = now - pace->failing_since;
    return (pace->failure_weight >= 6 * OUTAGE_WEIGHT && failing_for >= SECONDS(20)) ||
           (pace->failure_weight >= 3 * OUTAGE_WEIGHT && failing_for >= MINUTES(3));
}
