#include "base/hash.h"

#include <xxhash.h>

/* Where the library has it, this makes the same calls use the widest vectors of the processor. */
#ifdef HAVE_XXH3_64BITS_DISPATCH
#include <xxh_x86dispatch.h>
#endif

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
