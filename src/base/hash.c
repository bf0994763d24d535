#include "base/hash.h"

#include "base/xxh3.h"

uint64_t hash_fingerprint(Span bytes)
{
    return XXH3_64bits(bytes.data, bytes.length);
}

uint64_t hash_secret(void)
{
    static uint64_t secret;
    if (secret == 0)
        secret = (uint64_t)g_random_int() << 32 | g_random_int() | 1U;
    return secret;
}

guint hash_string(gconstpointer text)
{
    return (guint)XXH3_64bits_withSeed(text, strlen(text), hash_secret());
}
