#include "crawl/parts/robots_cache.h"

#include "base/hash.h"
#include "frontier/pace.h"
#include "store/hosts.h"

/* The first line of stored rules that have Origin.lacks_sitemaps. */
#define WITHOUT_SITEMAPS "# without sitemaps\n"

#define RULES_LIFETIME DAYS(1)
#define FAILURE_LIFETIME HOURS(1)
#define SHARED_LIFETIME HOURS(1)

/* Past this total, rules that are not small are read from the database at each use. */
#define MAX_MEMORY ((size_t)32 << 20)
#define SMALL_RULES 1024

/* When the shared files reach either limit, all are dropped. */
#define MAX_SHARED_FILES 4096
#define MAX_SHARED_BYTES ((size_t)8 << 20)

struct RobotsCache {
    Db *db;
    size_t size; /* of all rules in memory */
    Usec expired_before;
    GHashTable *shared; /* by URL */
    size_t shared_size;
};

static void shared_free(gpointer pointer)
{
    SharedRobots *shared = pointer;
    g_free(shared->location);
    g_clear_pointer(&shared->file, g_bytes_unref);
    g_free(shared);
}

RobotsCache *robots_cache_new(Db *db)
{
    RobotsCache *cache = g_new(RobotsCache, 1);
    *cache = (RobotsCache){
        .db = db, .shared = g_hash_table_new_full(hash_string, g_str_equal, g_free, shared_free)};
    return cache;
}

void robots_cache_free(RobotsCache *cache)
{
    g_hash_table_unref(cache->shared);
    g_free(cache);
}

static void drop_rules(Origin *origin)
{
    g_clear_pointer(&origin->robots, robots_free);
    origin->cache->size -= origin->size;
    origin->size = 0;
}

static void origin_free(gpointer pointer)
{
    Origin *origin = pointer;
    drop_rules(origin);
    g_free(origin->text);
    g_free(origin);
}

void robots_cache_clear_list(OriginList *origins)
{
    g_clear_slist(&origins->first, origin_free);
}

void robots_cache_expire_before(RobotsCache *cache, Usec time)
{
    cache->expired_before = time;
}

Origin *robots_cache_origin(RobotsCache *cache, OriginList *origins, const Url *url)
{
    for (const GSList *node = origins->first; node; node = node->next)
        if (span_equal(span_of(((const Origin *)node->data)->text), url->origin))
            return node->data;
    Origin *origin = g_new(Origin, 1);
    *origin = (Origin){.text = span_dup(url->origin), .cache = cache};
    origins->first = g_slist_prepend(origins->first, origin);
    return origin;
}

static void take_rules(Origin *origin, Robots *robots, const char *text, Usec fetched_at)
{
    drop_rules(origin);
    origin->size = strlen(text);
    origin->cache->size += origin->size;
    origin->crawl_delay = robots_crawl_delay(robots);
    origin->robots = robots;
    origin->lacks_sitemaps = g_str_has_prefix(text, WITHOUT_SITEMAPS);
    origin->failure = REASON_NONE;
    origin->doubt = NULL;
    /* With a Crawl-delay of a day, a daily request for robots.txt would leave none for a page. */
    origin->expires = fetched_at + MAX(RULES_LIFETIME, 2 * origin->crawl_delay);
}

bool robots_cache_load(Origin *origin, Usec now)
{
    if (origin->pending || origin->robots || origin->failure)
        return false;
    Usec fetched_at = 0;
    g_autofree char *text =
        hosts_read_robots(origin->cache->db, span_of(origin->text), &fetched_at);
    origin->expires = 0;
    if (!text)
        return false;
    take_rules(origin, robots_parse(span_of(text), ROBOTS_TOKEN, NULL, NULL), text,
               MIN(fetched_at, now));
    /* A recrawl fetches robots.txt again first. Not under a very long Crawl-delay, where that would
     * be the run's only request. */
    if (fetched_at < origin->cache->expired_before && origin->crawl_delay <= PACE_PATIENCE)
        origin->expires = 0;
    return true;
}

void robots_cache_store(Origin *origin, Robots *robots, bool lacks_sitemaps, Usec now)
{
    g_autofree char *rules = robots_to_text(robots);
    g_autofree char *text = g_strconcat(lacks_sitemaps ? WITHOUT_SITEMAPS : "", rules, NULL);
    hosts_write_robots(origin->cache->db, span_of(origin->text), now, text);
    take_rules(origin, robots, text, now);
}

void robots_cache_store_failure(Origin *origin, Reason failure, const char *doubt, Usec now)
{
    drop_rules(origin);
    origin->failure = failure;
    origin->doubt = doubt;
    origin->expires = now + FAILURE_LIFETIME;
}

void robots_cache_trim(Origin *origin)
{
    if (origin->cache->size > MAX_MEMORY && origin->size > SMALL_RULES)
        drop_rules(origin);
}

Usec robots_cache_longest_delay(const OriginList *origins)
{
    Usec longest = 0;
    for (const GSList *node = origins->first; node; node = node->next)
        longest = MAX(longest, ((const Origin *)node->data)->crawl_delay);
    return longest;
}

const SharedRobots *robots_cache_find_shared(const RobotsCache *cache, const char *url, Usec now)
{
    const SharedRobots *shared = g_hash_table_lookup(cache->shared, url);
    return shared && now < shared->expires ? shared : NULL;
}

void robots_cache_share(RobotsCache *cache, const char *url, Span location, Span file, Usec now)
{
    if (g_hash_table_size(cache->shared) >= MAX_SHARED_FILES ||
        cache->shared_size >= MAX_SHARED_BYTES) {
        g_hash_table_remove_all(cache->shared);
        cache->shared_size = 0;
    }
    SharedRobots *shared = g_new(SharedRobots, 1);
    *shared = (SharedRobots){
        .location = span_dup(location),
        .file = file.data ? g_bytes_new(file.data, file.length) : NULL,
        .expires = now + SHARED_LIFETIME,
    };
    cache->shared_size += strlen(url) + location.length + file.length;
    g_hash_table_insert(cache->shared, g_strdup(url), shared);
}
