#include "frontier/traps/copies.h"

#include "base/memo.h"

#define SLOTS ((size_t)1 << 18)

struct Copies {
    Memo counts;
};

Copies *copies_new(void)
{
    Copies *copies = g_new(Copies, 1);
    memo_init(&copies->counts, SLOTS);
    return copies;
}

void copies_free(Copies *copies)
{
    memo_clear(&copies->counts);
    g_free(copies);
}

/* Returns how often it was seen before. No key of a memo may be 0. */
static unsigned count(Copies *copies, uint64_t hash)
{
    uint64_t times = 0;
    memo_get(&copies->counts, hash | 1, &times);
    memo_put(&copies->counts, hash | 1, times + 1);
    return (unsigned)times;
}

Copy copies_note(Copies *copies, uint64_t digest, uint64_t pattern)
{
    const unsigned number = count(copies, digest);
    const bool is_new_to_pattern = count(copies, digest ^ pattern) == 0;
    return (Copy){number, number > 0 && is_new_to_pattern};
}

bool copies_know(const Copies *copies, uint64_t hash)
{
    uint64_t times = 0;
    return memo_get(&copies->counts, hash | 1, &times);
}

bool copies_repeat(Copies *copies, uint64_t hash)
{
    return count(copies, hash) > 0;
}
