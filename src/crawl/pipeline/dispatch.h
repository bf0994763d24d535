/* Turns the hosts' queues into requests. It takes the host whose time has come, and checks the head
 * of its queue: the rules, traps, the address, robots.txt and pacing, in that order.
 *
 * A host that must wait is either on the schedule, or is woken by whatever it waits for: a look-up,
 * a robots.txt, a transfer or a new URL. */
#pragma once

#include "crawl/pipeline/state.h"

/* When dispatch_next() will have something to do. */
Usec dispatch_time(const Crawl *crawl);

/* A job that has just been started, or NULL. */
const Job *dispatch_next(Crawl *crawl);
