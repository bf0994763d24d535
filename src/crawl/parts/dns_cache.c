#include "crawl/parts/dns_cache.h"

#include "frontier/retry.h"

#define LEAST_TTL SECONDS(1)
#define FAILURE_TTL MINUTES(5)

/* How long expired addresses stand in when the resolver has stopped responding (RFC 8767). */
#define STALE_TTL SECONDS(30)

struct DnsCache {
    GQueue unsent; /* names */
    int64_t pending;
    int64_t left_to_proxy;
};

DnsCache *dns_cache_new(void)
{
    return g_new0(DnsCache, 1);
}

void dns_cache_free(DnsCache *cache)
{
    g_queue_clear(&cache->unsent);
    g_free(cache);
}

static void store(DnsEntry *entry, const AddressList *addresses, Usec expires)
{
    entry->addresses = *addresses;
    entry->expires = expires;
    entry->failures = 0;
    entry->is_unused = addresses->count > 0;
}

static void look_up(DnsCache *cache, DnsEntry *entry, const char *name)
{
    AddressList literal = {.count = 1};
    if (address_parse(span_of(name), &literal.items[0])) {
        store(entry, &literal, USEC_NEVER);
        return;
    }
    entry->pending = true;
    cache->pending++;
    g_queue_push_tail(&cache->unsent, (gpointer)name);
}

bool dns_cache_refresh(DnsCache *cache, DnsEntry *entry, const char *name, Usec now)
{
    const bool has_expired = !entry->pending && !entry->is_unused && now >= entry->expires;
    if (has_expired)
        look_up(cache, entry, name);
    return has_expired;
}

const char *dns_cache_next_name(DnsCache *cache)
{
    return g_queue_pop_head(&cache->unsent);
}

Usec dns_cache_take_result(DnsCache *cache, DnsEntry *entry, const char *name,
                           const Resolution *resolution, Usec now)
{
    entry->pending = false;
    cache->pending--;
    const bool may_pass = !resolution->no_such_name;
    if (resolution->addresses.count > 0)
        store(entry, &resolution->addresses, now + MAX(resolution->ttl, LEAST_TTL));
    else if (may_pass && entry->addresses.count > 0)
        store(entry, &entry->addresses, now + STALE_TTL);
    else if (resolution->resolver_is_down)
        look_up(cache, entry, name);
    else if (may_pass && ++entry->failures < retry_policy(0, REASON_DNS)->tries)
        return now + retry_wait(entry->failures);
    else
        store(entry, &(AddressList){0}, now + FAILURE_TTL);
    return now;
}

void dns_cache_note_use(DnsEntry *entry)
{
    entry->is_unused = false;
}

void dns_cache_leave_to_proxy(DnsCache *cache, DnsEntry *entry)
{
    cache->left_to_proxy += !entry->is_left_to_proxy;
    entry->is_left_to_proxy = true;
}

int64_t dns_cache_count_pending(const DnsCache *cache)
{
    return cache->pending;
}

int64_t dns_cache_count_left_to_proxy(const DnsCache *cache)
{
    return cache->left_to_proxy;
}
