/* A Bloom filter of 64-bit hashes, fixed in size: a miss is certain, a hit is not. Each key's bits
 * share one word, so a question costs one cache miss. Zeroed, it is empty and takes no memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t *words;
} Bloom;

void bloom_add(Bloom *bloom, uint64_t key);
bool bloom_may_hold(const Bloom *bloom, uint64_t key);
void bloom_clear(Bloom *bloom);
