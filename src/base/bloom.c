#include "base/bloom.h"

#include <glib.h>

/* 16 MiB: with ten million keys, one question in a hundred is a false hit. */
#define DEFAULT_WORDS ((size_t)1 << 21)

enum {
    BITS_A_KEY = 4
};

static uint64_t bits_of(uint64_t key)
{
    uint64_t bits = 0;
    for (int i = 1; i <= BITS_A_KEY; i++)
        bits |= UINT64_C(1) << (key >> (64 - 6 * i) & 63);
    return GUINT64_TO_LE(bits);
}

void bloom_add(Bloom *bloom, uint64_t key)
{
    if (!bloom->words)
        *bloom = (Bloom){g_new0(uint64_t, DEFAULT_WORDS), DEFAULT_WORDS};
    bloom->words[key & (bloom->word_count - 1)] |= bits_of(key);
}

bool bloom_may_hold(const Bloom *bloom, uint64_t key)
{
    const uint64_t bits = bits_of(key);
    return bloom->words && (bloom->words[key & (bloom->word_count - 1)] & bits) == bits;
}

void bloom_clear(Bloom *bloom)
{
    g_clear_pointer(&bloom->words, g_free);
}
