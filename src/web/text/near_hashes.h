/* Finds the 64-bit hashes that differ in few bits without comparing all pairs, after Manku, Jain
 * and Das Sarma (2007). */
#pragma once

#include <stdint.h>

#define NEAR_HASH_BITS 3

/* A new array that gives each hash the least index in its group. Two are in one group if a chain of
 * hashes joins them, each within NEAR_HASH_BITS bits of the next. */
uint32_t *near_hashes_group(const uint64_t *hashes, uint32_t count);
