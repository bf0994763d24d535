/* libcurl's idle connections, sharded by host over many small pools. libcurl's work for each
 * transfer grows with the size of the pool, and freeing a whole pool is the only way to make it
 * close an idle connection. */
#pragma once

#include "base/clock.h"
#include "base/span.h"

#include <curl/curl.h>

/* How long an idle connection is kept. */
#define POOL_IDLE_SECONDS 30

typedef struct Pool Pool;
typedef struct Pools Pools;

/* Sized for that many connections in all. */
Pools *pools_new(size_t connections);

/* Every handle must have left. */
void pools_free(Pools *pools);

/* Makes `easy` use the pool of that host, until pools_leave(). */
Pool *pools_join(Pools *pools, Span host, CURL *easy);
void pools_leave(Pools *pools, Pool *pool, CURL *easy, Usec now);

/* Closes the connections of the pool that has been unused the longest. False if all are in use. */
bool pools_release_oldest(Pools *pools);

/* When that pool's connections will all be too old to keep; or USEC_NEVER. */
Usec pools_stale_time(const Pools *pools);
