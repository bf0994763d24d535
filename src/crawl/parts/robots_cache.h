/* The robots.txt rules of each origin (RFC 9309): a bounded cache of the robots table. Fetching the
 * file is the job of pipeline/robots_request.h. */
#pragma once

#include "store/db/db.h"
#include "web/reason.h"
#include "web/robots.h"
#include "web/url.h"

typedef struct RobotsCache RobotsCache;

/* A scheme, host and port. */
typedef struct {
    char *text; /* as "https://example.org" */
    RobotsCache *cache;
    Robots *robots; /* NULL while the rules are unknown, unreachable or left on disk */
    size_t size;    /* of the rules, as text */
    Usec crawl_delay;
    bool lacks_sitemaps; /* it was fetched for a probe, so its Sitemap lines were passed over */
    Reason failure;      /* why it is unreachable */
    const char *doubt;   /* of that failure, as in Response */
    Usec expires;

    /* The requester sets these. */
    bool pending;           /* a request for it is under way */
    bool pending_elsewhere; /* and a redirect has taken that to another host */
} Origin;

/* The origins of one host. Zeroed, it is empty. */
typedef struct {
    GSList *first;
} OriginList;

RobotsCache *robots_cache_new(Db *db);

/* Every OriginList must have been cleared. */
void robots_cache_free(RobotsCache *cache);
void robots_cache_clear_list(OriginList *origins);

/* From now on, stored rules count as expired if they were fetched before `time`. */
void robots_cache_expire_before(RobotsCache *cache, Usec time);

/* Adds the origin to the list if it is not there. */
Origin *robots_cache_origin(RobotsCache *cache, OriginList *origins, const Url *url);

/* Reads the stored rules if they are not in memory. True if it did. */
bool robots_cache_load(Origin *origin, Usec now);

/* Takes `robots`. */
void robots_cache_store(Origin *origin, Robots *robots, bool lacks_sitemaps, Usec now);
void robots_cache_store_failure(Origin *origin, Reason failure, const char *doubt, Usec now);

/* Call after each use of the rules: large ones go back to disk when memory is short. */
void robots_cache_trim(Origin *origin);

Usec robots_cache_longest_delay(const OriginList *origins);

/* What a URL gave that robots.txt redirects to from other hosts. Thousands of parked domains may
 * all lead to https://parking.example/robots.txt, which is then fetched once and not for each. */
typedef struct {
    char *location; /* if it redirects further */
    GBytes *file;   /* NULL if there is none, which allows everything */
    Usec expires;
} SharedRobots;

/* NULL if it is not known. The result lasts until the next call of robots_cache_share(). */
const SharedRobots *robots_cache_find_shared(const RobotsCache *cache, const char *url, Usec now);

/* `location` and `file` may be absent. */
void robots_cache_share(RobotsCache *cache, const char *url, Span location, Span file, Usec now);
