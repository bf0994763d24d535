/* A Bloom filter of 64-bit hashes, fixed in size: a miss is certain, a hit is not. Each key's bits
 * share one word, so a question costs one cache miss. Zeroed, it is empty and takes no memory.
 *
 * Databases hold such filters (store/url_index.h), so which bits a key sets must never change. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *words;   /* little-endian. If NULL, the first key allocates 16 MiB. */
    size_t word_count; /* a power of two */
} Bloom;

void bloom_add(Bloom *bloom, uint64_t key);
bool bloom_may_hold(const Bloom *bloom, uint64_t key);
void bloom_clear(Bloom *bloom);
