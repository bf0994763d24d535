/* libevent timers, by our clock. */
#pragma once

#include "base/clock.h"

#include <event2/event.h>

/* The longest that one kind of work goes on in a turn of the loop, once it has done its first
 * piece. */
#define WORK_SLICE MILLISECONDS(10)

/* A time that is past means the loop's next turn, and USEC_NEVER stops the timer. */
static inline void timer_set(struct event *timer, Usec when, Usec now)
{
    if (when == USEC_NEVER) {
        event_del(timer);
        return;
    }
    const Usec wait = when > now ? when - now : 0;
    evtimer_add(timer, (&(struct timeval){wait / SECONDS(1), wait % SECONDS(1)}));
}
