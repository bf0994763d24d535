#include "crawl/render/resource_cache.h"

#include "base/hash.h"

typedef struct {
    char *key;
    ResponseCopy *copy;
    size_t size;
    Usec expires;
    GList place;
} Entry;

struct ResourceCache {
    GHashTable *by_key;
    GQueue by_use; /* the latest first */
    size_t bytes;
    size_t max_bytes;
};

static void entry_free(gpointer pointer)
{
    Entry *entry = pointer;
    response_copy_free(entry->copy);
    g_free(entry->key);
    g_free(entry);
}

ResourceCache *resource_cache_new(size_t max_bytes)
{
    ResourceCache *cache = g_new0(ResourceCache, 1);
    cache->max_bytes = max_bytes;
    cache->by_key = g_hash_table_new_full(hash_string, g_str_equal, NULL, entry_free);
    return cache;
}

void resource_cache_free(ResourceCache *cache)
{
    g_hash_table_unref(cache->by_key);
    g_free(cache);
}

static void drop(ResourceCache *cache, Entry *entry)
{
    cache->bytes -= entry->size;
    g_queue_unlink(&cache->by_use, &entry->place);
    g_hash_table_remove(cache->by_key, entry->key);
}

const Response *resource_cache_get(ResourceCache *cache, const char *key, Usec now)
{
    Entry *entry = g_hash_table_lookup(cache->by_key, key);
    if (!entry || now >= entry->expires)
        return NULL;
    g_queue_unlink(&cache->by_use, &entry->place);
    g_queue_push_head_link(&cache->by_use, &entry->place);
    return &entry->copy->response;
}

void resource_cache_put(ResourceCache *cache, const char *key, ResponseCopy *copy, Usec expires)
{
    Entry *old = g_hash_table_lookup(cache->by_key, key);
    if (old)
        drop(cache, old);
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){g_strdup(key), copy, copy->size + strlen(key), expires, {.data = entry}};
    g_hash_table_insert(cache->by_key, entry->key, entry);
    g_queue_push_head_link(&cache->by_use, &entry->place);
    cache->bytes += entry->size;
    while (cache->bytes > cache->max_bytes)
        drop(cache, g_queue_peek_tail(&cache->by_use));
}
