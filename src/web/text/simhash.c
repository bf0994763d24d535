#include "web/text/simhash.h"

#include "base/memo.h"
#include "web/text/words.h"

enum {
    RUN_LENGTH = 4,       /* words; shorter runs recur by chance */
    MAX_WORDS = 1 << 18,  /* of a page; the rest is not compared */
    SAMPLED_WORDS = 5000, /* at each end of a page, which is where templates are */
    MIN_SHARING_PART = 4, /* boilerplate is on one in this many pages */
    MIN_OWN_WORDS = 16,
    MIN_WORDS = 4,
    BITS = 64
};

#define MAX_RUN_SLOTS ((size_t)1 << 22)

struct Simhasher {
    Memo runs;   /* of the sample: how many pages have each, and above 32 bits the last that did */
    Memo shared; /* those of SIMHASH_LEAST_SAMPLE or more, which are few enough to stay in the cache
                  */
    uint32_t sampled_pages;
    size_t word_count;
    uint64_t words[MAX_WORDS]; /* hashes */
    uint64_t own_words[MAX_WORDS];
    uint64_t seen_pairs[2 * MAX_WORDS];
};

Simhasher *simhasher_new(void)
{
    Simhasher *hasher = g_new0(Simhasher, 1);
    memo_init(&hasher->runs, MAX_RUN_SLOTS);
    memo_init(&hasher->shared, MAX_RUN_SLOTS);
    return hasher;
}

void simhasher_free(Simhasher *hasher)
{
    memo_clear(&hasher->runs);
    memo_clear(&hasher->shared);
    g_free(hasher);
}

void simhasher_start_site(Simhasher *hasher)
{
    if (hasher->sampled_pages == 0)
        return;
    memo_clear(&hasher->runs);
    memo_init(&hasher->runs, MAX_RUN_SLOTS);
    memo_clear(&hasher->shared);
    memo_init(&hasher->shared, MAX_RUN_SLOTS);
    hasher->sampled_pages = 0;
}

/* The seed is fixed, so that the same pages always give the same clusters. */
static void read_words(Simhasher *hasher, Span text)
{
    Words words;
    words_start(&words, text);
    hasher->word_count = 0;
    uint64_t previous = 0;
    for (Word word; hasher->word_count < MAX_WORDS && words_next(&words, &word);) {
        const uint64_t hash = memo_key(word.key, 0);
        /* In scripts without spaces a "word" is one character, which says little by itself. So it
         * is hashed together with the one before. */
        const bool is_one_character = word.first_end == word.end;
        hasher->words[hasher->word_count++] = is_one_character ? hash + 3 * previous : hash;
        previous = hash;
    }
}

static uint64_t hash_of_run(const uint64_t *words, size_t length)
{
    return memo_key((Span){(const char *)words, length * sizeof *words}, 0);
}

void simhasher_learn(Simhasher *hasher, Span text)
{
    read_words(hasher, text);
    const uint64_t page = ++hasher->sampled_pages;
    for (size_t at = 0; at + RUN_LENGTH <= hasher->word_count; at++) {
        if (at >= SAMPLED_WORDS && at + SAMPLED_WORDS < hasher->word_count)
            continue;
        const uint64_t run = hash_of_run(hasher->words + at, RUN_LENGTH);
        uint64_t record = 0;
        memo_get(&hasher->runs, run, &record);
        if (record >> 32 == page)
            continue;
        const uint32_t pages = (uint32_t)record + 1;
        memo_put(&hasher->runs, run, page << 32 | pages);
        if (pages >= SIMHASH_LEAST_SAMPLE)
            memo_put(&hasher->shared, run, pages);
    }
}

static bool is_boilerplate(const Simhasher *hasher, size_t at)
{
    uint64_t pages = 0;
    return hasher->shared.count > 0 && at + RUN_LENGTH <= hasher->word_count &&
           memo_get(&hasher->shared, hash_of_run(hasher->words + at, RUN_LENGTH), &pages) &&
           pages * MIN_SHARING_PART >= hasher->sampled_pages;
}

/* Collects the words that are in no run of boilerplate, and returns their number. */
static size_t find_own_words(Simhasher *hasher)
{
    size_t count = 0;
    size_t boilerplate_end = 0;
    for (size_t at = 0; at < hasher->word_count; at++) {
        if (is_boilerplate(hasher, at))
            boilerplate_end = at + RUN_LENGTH;
        if (at >= boilerplate_end)
            hasher->own_words[count++] = hasher->words[at];
    }
    return count;
}

/* How many features have each bit set. Adding to eight counters of a byte at once is several times
 * faster than to each on its own. */
typedef struct {
    uint32_t features;
    uint32_t ones[BITS];
    uint64_t lanes[8]; /* byte b of lane l counts bit 8b + l */
} BitVotes;

static void empty_lanes(BitVotes *votes)
{
    for (unsigned bit = 0; bit < BITS; bit++)
        votes->ones[bit] += (uint8_t)(votes->lanes[bit % 8] >> (bit / 8 * 8));
    memset(votes->lanes, 0, sizeof votes->lanes);
}

static void vote(BitVotes *votes, uint64_t feature)
{
    for (unsigned lane = 0; lane < 8; lane++)
        votes->lanes[lane] += feature >> lane & UINT64_C(0x0101010101010101);
    if (++votes->features % UINT8_MAX == 0)
        empty_lanes(votes);
}

static bool add_to_set(uint64_t *slots, size_t mask, uint64_t key)
{
    size_t at = key & mask;
    while (slots[at] != 0 && slots[at] != key)
        at = (at + 1) & mask;
    const bool is_new = slots[at] == 0;
    slots[at] = key;
    return is_new;
}

/* The features are the distinct pairs of neighbouring words. With single words, or with pairs
 * counted each time that they occur, all long texts in one language would look alike. */
static uint64_t simhash(Simhasher *hasher, const uint64_t *words, size_t count)
{
    const size_t slots = (size_t)2 << g_bit_storage(count - 1);
    memset(hasher->seen_pairs, 0, slots * sizeof *hasher->seen_pairs);
    BitVotes votes = {0};
    for (size_t at = 0; at + 1 < count; at++) {
        const uint64_t pair = hash_of_run(words + at, 2);
        if (add_to_set(hasher->seen_pairs, slots - 1, pair))
            vote(&votes, pair);
    }
    empty_lanes(&votes);
    uint64_t hash = 0;
    for (unsigned bit = 0; bit < BITS; bit++)
        hash |= (uint64_t)(2 * votes.ones[bit] > votes.features) << bit;
    return hash;
}

/* A page with almost no text besides boilerplate is hashed whole. What it shares with other pages
 * may then be its real content, of which the site has many versions. */
bool simhasher_hash(Simhasher *hasher, Span text, uint64_t *hash)
{
    read_words(hasher, text);
    if (hasher->word_count < MIN_WORDS)
        return false;
    const size_t own_count = find_own_words(hasher);
    *hash = own_count >= MIN_OWN_WORDS ? simhash(hasher, hasher->own_words, own_count)
                                       : simhash(hasher, hasher->words, hasher->word_count);
    return true;
}
