#include "net/pools.h"

#include "base/hash.h"

#include <xxhash.h>

enum {
    CONNECTIONS_PER_POOL = 4,
    POOLS_MIN = 64,
    POOLS_MAX = 2048, /* each costs about 9 KB while it exists */
};

struct Pool {
    CURLSH *share; /* made on first use */
    size_t users;
    GList unused_link;
    Usec unused_since;
};

struct Pools {
    Pool *items;
    size_t count;
    GQueue unused; /* those with a share and no user, oldest first */
};

Pools *pools_new(size_t connections)
{
    Pools *pools = g_new0(Pools, 1);
    pools->count = CLAMP(connections / CONNECTIONS_PER_POOL, POOLS_MIN, POOLS_MAX);
    pools->items = g_new0(Pool, pools->count);
    return pools;
}

void pools_free(Pools *pools)
{
    while (pools_release_oldest(pools))
        continue;
    g_free(pools->items);
    g_free(pools);
}

static CURLSH *share_new(void)
{
    CURLSH *share = curl_share_init();
    curl_share_setopt(share, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
    curl_share_setopt(share, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
    return share;
}

Pool *pools_join(Pools *pools, Span host, CURL *easy)
{
    const uint64_t hash = XXH3_64bits_withSeed(host.data, host.length, hash_secret());
    Pool *pool = &pools->items[hash % pools->count];
    if (!pool->share)
        pool->share = share_new();
    else if (pool->users == 0)
        g_queue_unlink(&pools->unused, &pool->unused_link);
    pool->users++;
    curl_easy_setopt(easy, CURLOPT_SHARE, pool->share);
    return pool;
}

void pools_leave(Pools *pools, Pool *pool, CURL *easy, Usec now)
{
    curl_easy_setopt(easy, CURLOPT_SHARE, NULL);
    if (--pool->users > 0)
        return;
    pool->unused_since = now;
    pool->unused_link.data = pool;
    g_queue_push_tail_link(&pools->unused, &pool->unused_link);
}

bool pools_release_oldest(Pools *pools)
{
    const GList *oldest = g_queue_pop_head_link(&pools->unused);
    if (!oldest)
        return false;
    Pool *pool = oldest->data;
    curl_share_cleanup(pool->share);
    pool->share = NULL;
    return true;
}

Usec pools_stale_time(const Pools *pools)
{
    if (!pools->unused.head)
        return USEC_NEVER;
    const Pool *oldest = pools->unused.head->data;
    return oldest->unused_since + SECONDS(POOL_IDLE_SECONDS);
}
