/* A host in memory: a name without a port. It is the unit of pacing, and carries each cache's entry
 * for it. */
#pragma once

#include "crawl/parts/dns_cache.h"
#include "crawl/parts/frontier.h"
#include "crawl/parts/job.h"
#include "crawl/parts/robots_cache.h"
#include "crawl/parts/scope.h"
#include "frontier/pace.h"
#include "frontier/schedule.h"

typedef enum {
    HOST_IDLE,    /* has no work, or waits on disk for its turn; may be dropped from memory */
    HOST_ACTIVE,  /* keeps the crawl alive */
    HOST_RESTING, /* set aside; it wakes if the crawl lasts that long */
} HostState;

struct Host {
    /* These are stored, and so are `pace` and the length of `queue`. */
    char *name;
    const char *domain;
    HostId id;
    int64_t pages;
    Reason reason; /* why it is set aside */
    const char *robots_state;
    double clock; /* see FoundLink */

    /* For the host cache. */
    HostState state;
    GList idle_place;
    ScheduleEntry schedule_entry;
    bool is_dirty;
    bool is_starved; /* it has a free slot, but no URL that is due */
    unsigned pins;   /* pointers to it that outlast a commit */

    Pace pace;
    unsigned in_flight;
    unsigned pages_in_flight;
    unsigned unsent; /* those in flight that are still connecting */

    HostQueue queue;
    GQueue auxiliary; /* of Job */
    DnsEntry dns;
    OriginList origins;
    ScopeMemo scope;
    bool has_no_urls;        /* its row has just been added, so any URL of it is new */
    unsigned empty_sitemaps; /* in a row */
};

static inline bool host_is_pinned(const Host *host)
{
    return host->pins > 0 || host->dns.pending;
}
