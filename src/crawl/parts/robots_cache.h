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
    bool pending; /* a request for it is under way; the requester sets this */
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
