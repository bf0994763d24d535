/* Turns the hosts' queues into requests: crawl_next() and crawl_sent(). */
#pragma once

#include "crawl/core.h"

/* When crawl_next() will have something to do. */
Usec dispatch_time(const Crawl *crawl);

/* Leaves a host alone until `when`, without keeping the crawl alive for it. */
void dispatch_set_aside(Crawl *crawl, Site *site, Reason reason, Usec when);
