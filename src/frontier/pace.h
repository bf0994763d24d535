/* Politeness: when the next request to one host may start. What the host asks for (Crawl-delay,
 * Retry-After) is kept exactly. Signs of overload add a slowdown on top, which grows quickly and
 * fades gradually. */
#pragma once

#include "frontier/retry.h"

/* If a server asks for a longer wait than this, its host is set aside and the crawl does not wait
 * for it. */
#define PACE_PATIENCE MINUTES(2)

typedef struct {
    Usec last_start; /* 0 before the first request */
    Usec not_before;
    Usec crawl_delay;

    Usec rest_until; /* the end of the current slowdown */
    Usec penalty;    /* the part of the slowdown that comes from errors */
    Usec usual_wait; /* its usual time to first byte; 0 before the first page */
    Usec recent_wait;
    unsigned failed_urls; /* how many different URLs in a row have failed */
    unsigned failure_weight;
    Usec failing_since;
} Pace;

/* `delay` is --delay, here and below. */
Usec pace_due(const Pace *pace, Usec delay);

/* Why the host asks for a longer wait than PACE_PATIENCE, or REASON_NONE. */
Reason pace_long_wait(const Pace *pace, Usec delay, Usec now);

void pace_responded(Pace *pace, Usec delay, Usec wait, Usec now);

void pace_pause(Pace *pace, Usec pause, Usec now);

/* Translates the end of a stored pause to our clock. It was written by an earlier run or another
 * node, whose clock may have been ahead; `last_start` is the host's last request by that same
 * clock. If that clock was a year ahead when a server said "Retry-After: 2", the pause ends two
 * seconds from `now`. */
Usec pace_end_of_pause(Usec not_before, Usec last_start, Usec now);

/* Notes a failure. `retry_after` is negative if the server named no time. Only a URL's `first_try`
 * counts towards giving the host up, so that a few bad URLs, retried again and again, do not make
 * it look dead. */
void pace_troubled(Pace *pace, Usec delay, Trouble trouble, Usec retry_after, bool first_try,
                   Usec now);

/* Whether so many URLs in a row have failed, for so long, that the host should be left alone. */
bool pace_is_dead(const Pace *pace, Usec now);

/* Forgets the failures in a row. */
void pace_forgive(Pace *pace);
