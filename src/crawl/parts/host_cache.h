/* The hosts in memory, a bounded cache of the host table, and the schedule on which the active ones
 * wait. A pointer to a Host is valid until the next commit, and beyond that while the host is
 * pinned or not idle. */
#pragma once

#include "crawl/parts/host.h"
#include "crawl/parts/transaction.h"

typedef struct HostCache HostCache;

typedef struct {
    Db *db;
    const Settings *settings;
    Transaction *transaction;
    bool has_urls;         /* so hosts with work may be waiting on disk */
    Usec last_request;     /* of earlier runs, to any host */
    Usec unrecorded_until; /* an earlier run may have asked any host until then */
} HostCacheSetup;

HostCache *host_cache_new(const HostCacheSetup *setup);
void host_cache_free(HostCache *cache);

/* Adds the host if it is unknown. */
Host *host_cache_get(HostCache *cache, Span name);

/* NULL if the host is unknown. */
Host *host_cache_find(HostCache *cache, const char *name);

/* Its row must be written again. */
void host_cache_touch(HostCache *cache, Host *host);
void host_cache_set_reason(HostCache *cache, Host *host, Reason reason);

/* Writes the changed rows, and drops the idle hosts that there is no room for. */
void host_cache_flush(HostCache *cache);

/* Whether so many have changed that a commit should not wait. */
bool host_cache_needs_flush(const HostCache *cache);

Schedule *host_cache_schedule(const HostCache *cache);

/* A URL has joined its queue. If many hosts are at work, it waits its turn on disk. */
void host_cache_offer(HostCache *cache, Host *host);

/* Has the dispatcher look at it soon, unless it is resting. */
void host_cache_wake(HostCache *cache, Host *host);

/* Leaving HOST_ACTIVE takes it off the schedule. */
void host_cache_set_state(HostCache *cache, Host *host, HostState state);
int64_t host_cache_count(const HostCache *cache, HostState state);

/* Whether hosts with work wait on disk, and when host_cache_load() would activate some. */
bool host_cache_has_backlog(const HostCache *cache);
Usec host_cache_load_time(const HostCache *cache);
void host_cache_load(HostCache *cache);

/* Thousands of hosts on one address could fill the cache while they wait for it. So a host that
 * stands in a long line goes back to disk, if others are waiting there for its place. */
void host_cache_relieve_crowding(HostCache *cache, Host *host);
