/* Turns the hosts' queues into requests: crawl_next() and crawl_sent(). */
#pragma once

#include "crawl/core.h"

/* When crawl_next() will have something to do. */
Usec dispatch_time(const Crawl *crawl);

/* Leaves a host alone until `when`, without keeping the crawl alive for it. */
void dispatch_set_aside(Crawl *crawl, Site *site, Reason reason, Usec when);

/* A busy server sees a request only some time after it was sent, and by its log the next could then
 * look early. So pacing counts from the answer's first byte, where that costs little. */
void dispatch_note_arrival(Crawl *crawl, const Job *job, Usec wait);
