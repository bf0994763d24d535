#include "web/text/near_hashes.h"

#include "base/hash.h"

#define NONE UINT32_MAX

/* The 64 bits are cut into this many blocks, so that near hashes agree on at least two of them. Two
 * blocks are 25 bits, so among ten million hashes each has about one false candidate in three
 * tables. */
#define BLOCKS (NEAR_HASH_BITS + 2)

typedef struct {
    const uint64_t *hashes;
    uint32_t count;
    uint32_t *leaders; /* a union-find forest, in which a parent has the lesser index */
    bool *is_repeat;   /* an earlier hash is equal, and stands for it */

    unsigned bucket_bits;
    uint64_t multiplier;
    uint32_t *buckets; /* the latest index in each */
    uint32_t *earlier; /* by index: the one before it in its bucket */
} Grouping;

static uint32_t find_leader(uint32_t *leaders, uint32_t index)
{
    while (leaders[index] != index)
        index = leaders[index] = leaders[leaders[index]];
    return index;
}

static void join(uint32_t *leaders, uint32_t first, uint32_t second)
{
    const uint32_t a = find_leader(leaders, first);
    const uint32_t b = find_leader(leaders, second);
    leaders[MAX(a, b)] = MIN(a, b);
}

static void meet_bucket(Grouping *grouping, uint32_t index, uint32_t other)
{
    for (; other != NONE && !grouping->is_repeat[index]; other = grouping->earlier[other]) {
        const uint64_t difference = grouping->hashes[index] ^ grouping->hashes[other];
        if (__builtin_popcountll(difference) <= NEAR_HASH_BITS)
            join(grouping->leaders, index, other);
        grouping->is_repeat[index] = difference == 0;
    }
}

static void join_agreeing(Grouping *grouping, uint64_t mask)
{
    memset(grouping->buckets, 0xff, sizeof(uint32_t) << grouping->bucket_bits);
    for (uint32_t index = 0; index < grouping->count; index++) {
        const uint64_t mixed = (grouping->hashes[index] & mask) * grouping->multiplier;
        uint32_t *bucket = &grouping->buckets[mixed >> (64 - grouping->bucket_bits)];
        meet_bucket(grouping, index, *bucket);
        if (!grouping->is_repeat[index]) {
            grouping->earlier[index] = *bucket;
            *bucket = index;
        }
    }
}

static uint64_t block_mask(unsigned block)
{
    uint64_t mask = 0;
    for (unsigned bit = block; bit < 64; bit += BLOCKS)
        mask |= UINT64_C(1) << bit;
    return mask;
}

uint32_t *near_hashes_group(const uint64_t *hashes, uint32_t count)
{
    const unsigned bucket_bits = g_bit_storage(count) + 1;
    uint32_t *leaders = g_new(uint32_t, count);
    g_autofree bool *is_repeat = g_new0(bool, count);
    g_autofree uint32_t *buckets = g_new(uint32_t, (size_t)1 << bucket_bits);
    g_autofree uint32_t *earlier = g_new(uint32_t, count);
    Grouping grouping = {hashes,  count,  leaders, is_repeat, bucket_bits, hash_secret() | 1,
                         buckets, earlier};
    for (uint32_t index = 0; index < count; index++)
        leaders[index] = index;

    /* Equal hashes are joined first; otherwise a thousand of them would make half a million pairs
     * to compare. */
    join_agreeing(&grouping, UINT64_MAX);
    for (unsigned first = 0; first < BLOCKS; first++)
        for (unsigned second = first + 1; second < BLOCKS; second++)
            join_agreeing(&grouping, block_mask(first) | block_mask(second));
    for (uint32_t index = 0; index < count; index++)
        leaders[index] = find_leader(leaders, index);
    return leaders;
}
