/* A bounded cache from 64-bit hashes to 64-bit values. It is probed once or twice for every link,
 * where GHashTable's callbacks and separate arrays would cost more than parsing the link did.
 *
 * Only hashes are compared, never the bytes behind them. With the secret seed, a crawl that makes a
 * billion look-ups in a full memo has one chance in ten thousand of a false match. */
#pragma once

#include "base/span.h"

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    uint64_t key; /* 0 marks a free slot */
    uint64_t value;
} MemoSlot;

typedef struct {
    MemoSlot *slots;
    size_t mask;
    size_t count;
    size_t max_slots;
} Memo;

/* `max_slots` is a power of two. The memo starts small and grows. */
void memo_init(Memo *memo, size_t max_slots);
void memo_clear(Memo *memo);

/* Whether the next memo_put() of a new key will first forget all others. */
bool memo_is_full(const Memo *memo);

void memo_put(Memo *memo, uint64_t key, uint64_t value);

static inline uint64_t memo_key(Span bytes, uint64_t seed)
{
    const uint64_t hash = XXH3_64bits_withSeed(bytes.data, bytes.length, seed);
    return hash ? hash : 1;
}

/* The slot of `key`, or the free one where it would go. */
static inline MemoSlot *memo_slot(const Memo *memo, uint64_t key)
{
    size_t at = key & memo->mask;
    while (memo->slots[at].key != key && memo->slots[at].key != 0)
        at = (at + 1) & memo->mask;
    return &memo->slots[at];
}

static inline bool memo_get(const Memo *memo, uint64_t key, uint64_t *value)
{
    const MemoSlot *slot = memo_slot(memo, key);
    *value = slot->value;
    return slot->key != 0;
}

static inline void memo_prefetch(const Memo *memo, uint64_t key)
{
    __builtin_prefetch(&memo->slots[key & memo->mask]);
}
