/* The URL-seen test: a bounded cache in front of the url table, which is the real set.
 *
 * While a crawl goes forward, a URL's depth only falls and its flags only gather. A cached value
 * that is out of date therefore causes a needless look at the row, but never a missed one. Whoever
 * raises a depth or clears a flag must call seen_set_reset(). */
#pragma once

#include "base/memo.h"
#include "store/urls.h"

/* A URL's id, depth and lower 16 flags in one word. Here URL_DUE marks any URL that may still be
 * fetched, and whose rank therefore still matters. */
typedef uint64_t Seen;

enum {
    SEEN_FLAGS_SHIFT = 28,
    SEEN_DEPTH_SHIFT = 44
};

Seen seen_of(const UrlRow *row);

static inline UrlId seen_id(Seen seen)
{
    return (UrlId)(seen & SCHEMA_MAX_ID);
}

static inline unsigned seen_flags(Seen seen)
{
    return (uint16_t)(seen >> SEEN_FLAGS_SHIFT);
}

static inline uint32_t seen_depth(Seen seen)
{
    return (uint32_t)(seen >> SEEN_DEPTH_SHIFT);
}

typedef struct SeenSet SeenSet;

SeenSet *seen_set_new(UrlTable *urls);
void seen_set_free(SeenSet *set);

/* Empties the caches. */
void seen_set_reset(SeenSet *set);

/* A URL as the url table has it, with its hash. */
typedef struct {
    Span text;
    uint64_t hash;
} SeenKey;

SeenKey seen_key(Span text);

/* These two use the cache alone. */
bool seen_set_recall(const SeenSet *set, SeenKey key, Seen *seen);
void seen_set_remember(SeenSet *set, SeenKey key, Seen seen);

/* These two ask the table if they must. */
bool seen_set_find(SeenSet *set, SeenKey key, UrlRow *row);
bool seen_set_has(SeenSet *set, SeenKey key);

/* A second cache, from other ways of naming a URL to its Seen: an href such as "../about" with its
 * base, or an id. With it, a repeated link is not even parsed. The caller makes the keys. */
Memo *seen_set_aliases(SeenSet *set);
