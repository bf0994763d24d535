#include "crawl/parts/seen_set.h"

#include "base/bloom.h"
#include "base/hash.h"

#define URL_SLOTS ((size_t)1 << 20)
#define ALIAS_SLOTS ((size_t)1 << 18)

struct SeenSet {
    UrlTable *urls;
    Memo recent;
    Bloom evicted;    /* the URLs that `recent` had no more room for */
    bool is_complete; /* every row is in one of those two, so a URL that is in neither is new */
    Memo aliases;
};

Seen seen_of(const UrlRow *row)
{
    const bool may_be_fetched =
        url_row_is_waiting(row) || (row->state == STATE_SKIPPED && row->reason != REASON_SCOPE);
    const uint16_t flags = (uint16_t)(row->flags | (may_be_fetched ? URL_DUE : 0));
    return (Seen)row->depth << SEEN_DEPTH_SHIFT | (Seen)flags << SEEN_FLAGS_SHIFT | row->id;
}

SeenSet *seen_set_new(UrlTable *urls)
{
    SeenSet *set = g_new0(SeenSet, 1);
    set->urls = urls;
    seen_set_reset(set);
    set->is_complete = urls_last_id(urls) == 0;
    return set;
}

void seen_set_free(SeenSet *set)
{
    memo_clear(&set->recent);
    bloom_clear(&set->evicted);
    memo_clear(&set->aliases);
    g_free(set);
}

void seen_set_reset(SeenSet *set)
{
    urls_flush(set->urls);
    memo_clear(&set->recent);
    memo_clear(&set->aliases);
    memo_init(&set->recent, URL_SLOTS);
    memo_init(&set->aliases, ALIAS_SLOTS);
    set->is_complete = false;
}

SeenKey seen_key(Span text)
{
    return (SeenKey){text, memo_key(text, hash_secret())};
}

bool seen_set_recall(const SeenSet *set, SeenKey key, Seen *seen)
{
    return memo_get(&set->recent, key.hash, seen);
}

/* A full memo drops all its entries at once. urls_find() sees only rows that have been flushed, so
 * that comes first. */
static void prepare_eviction(SeenSet *set)
{
    urls_flush(set->urls);
    const Memo *memo = &set->recent;
    for (size_t i = 0; i <= memo->mask && set->is_complete; i++)
        if (memo->slots[i].key != 0)
            bloom_add(&set->evicted, memo->slots[i].key);
}

void seen_set_remember(SeenSet *set, SeenKey key, Seen seen)
{
    if (memo_is_full(&set->recent) && memo_slot(&set->recent, key.hash)->key == 0)
        prepare_eviction(set);
    memo_put(&set->recent, key.hash, seen);
}

bool seen_set_find(SeenSet *set, SeenKey key, UrlRow *row)
{
    Seen seen = 0;
    if (seen_set_recall(set, key, &seen))
        return urls_get(set->urls, seen_id(seen), row, NULL);
    const bool may_be_stored = !set->is_complete || bloom_may_hold(&set->evicted, key.hash);
    return may_be_stored && urls_find(set->urls, key.text, row);
}

bool seen_set_has(SeenSet *set, SeenKey key)
{
    Seen seen = 0;
    UrlRow row;
    return seen_set_recall(set, key, &seen) || seen_set_find(set, key, &row);
}

Memo *seen_set_aliases(SeenSet *set)
{
    return &set->aliases;
}
