/* libevent timers, by our clock. */
#pragma once

#include "base/clock.h"

#include <event2/event.h>
#include <glib.h>

/* The longest that one kind of work may go on in one turn of the loop. Its first piece is always
 * done. */
#define WORK_SLICE MILLISECONDS(10)

static inline void timer_do_nothing(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short events,
                                    G_GNUC_UNUSED void *user)
{
}

/* A timer whose only effect is to wake the loop. */
static inline struct event *timer_new_alarm(struct event_base *base)
{
    return evtimer_new(base, timer_do_nothing, NULL);
}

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
