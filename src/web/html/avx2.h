/* AVX2 is chosen when the program runs, so one build suits every x86-64. A function that uses it is
 * compiled only if AVX2_FUNCTION is defined, and called only if avx2_usable(). */
#pragma once

#include <stdbool.h>

/* Lets tests run the code that other processors run. */
extern bool avx2_disabled;

#if defined(__x86_64__) && defined(__SSE2__)
#include <immintrin.h>

#define AVX2_FUNCTION __attribute__((target("avx2,bmi,bmi2,popcnt")))

static inline bool avx2_usable(void)
{
    return !avx2_disabled && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

AVX2_FUNCTION static inline __m256i avx2_load(const char *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

AVX2_FUNCTION static inline __m256i avx2_equal(__m256i bytes, char byte)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

/* Below `limit`, or not ASCII. */
AVX2_FUNCTION static inline __m256i avx2_below(__m256i bytes, char limit)
{
    return _mm256_cmpgt_epi8(_mm256_set1_epi8(limit), bytes);
}

AVX2_FUNCTION static inline unsigned avx2_bits(__m256i truths)
{
    return (unsigned)_mm256_movemask_epi8(truths);
}
#endif
