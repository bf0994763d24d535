/* The hosts in memory: a bounded cache of the host table, and the choice of which hosts are active.
 * A Site stays where it is until the next commit, and beyond that unless it is idle and unpinned.
 */
#pragma once

#include "crawl/core.h"

void sites_init(Crawl *crawl);
void sites_clear(Crawl *crawl);

/* Adds the host if it is unknown. */
Site *sites_get(Crawl *crawl, Span name);

/* NULL if the host is unknown. */
Site *sites_find(Crawl *crawl, const char *name);

/* Its row must be written again. */
void sites_touch(Crawl *crawl, Site *site);
void sites_set_reason(Crawl *crawl, Site *site, Reason reason);

/* Writes the changed rows, and drops the idle hosts that there is no room for. */
void sites_flush(Crawl *crawl);

/* A URL has joined its queue. If many hosts are at work, it waits its turn on disk. */
void sites_offer(Crawl *crawl, Site *site);

/* Has the dispatcher look at it soon, unless it is resting. */
void sites_wake(Crawl *crawl, Site *site);

/* Leaving SITE_ACTIVE takes it off the schedule. */
void sites_set_state(Crawl *crawl, Site *site, SiteState state);

/* When sites_load() will have hosts to activate. */
Usec sites_load_time(const Crawl *crawl);
void sites_load(Crawl *crawl);
bool sites_have_backlog(const Crawl *crawl);

/* Sends a host that stands in a long line for its address back to disk, if hosts that could be
 * working are waiting for its place. */
void sites_relieve_crowding(Crawl *crawl, Site *site);
