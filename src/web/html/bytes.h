/* Looks at 8 or 16 bytes at once. Every function may read a whole word or vector from where it
 * starts, so what it is given must be followed by BYTES_PADDING readable bytes. */
#pragma once

#include "base/span.h"

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

#define BYTES_PADDING 64
#define VECTOR_SIZE 16

/* Or-ed into a word, makes its ASCII letters lower case. */
#define WORD_CASE_BITS UINT64_C(0x2020202020202020)

/* HTML's ASCII white space. */
static inline bool byte_is_space(char byte)
{
    const uint64_t spaces = UINT64_C(1) << ' ' | 1U << '\n' | 1U << '\t' | 1U << '\r' | 1U << '\f';
    return ((uint8_t)byte <= ' ') & (spaces >> ((uint8_t)byte % 64)) & 1U;
}

/* Whether it ends the name of a tag or an attribute. */
static inline bool byte_ends_name(char byte)
{
    return byte == '>' || byte == '/' || byte_is_space(byte);
}

/* The first byte is the lowest. */
static inline uint64_t word_at(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* Selects the first `length` bytes of a word, from 1 to 8. */
static inline uint64_t word_mask(size_t length)
{
    return UINT64_MAX >> (64 - 8 * length);
}

static inline size_t lowest_bit(uint64_t bits)
{
    return (size_t)__builtin_ctzll(bits);
}

/* Bit i says whether at[i] is `byte`. */
static inline uint32_t vector_equal(const char *at, char byte)
{
#ifdef __SSE2__
    const __m128i vector = _mm_loadu_si128((const __m128i *)at);
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(vector, _mm_set1_epi8(byte)));
#else
    uint32_t bits = 0;
    for (unsigned i = 0; i < VECTOR_SIZE; i++)
        bits |= (uint32_t)(at[i] == byte) << i;
    return bits;
#endif
}

/* Bit i says whether at[i] is below `limit` or is not ASCII. */
static inline uint32_t vector_below(const char *at, char limit)
{
#ifdef __SSE2__
    const __m128i vector = _mm_loadu_si128((const __m128i *)at);
    return (uint32_t)_mm_movemask_epi8(_mm_cmplt_epi8(vector, _mm_set1_epi8(limit)));
#else
    uint32_t bits = 0;
    for (unsigned i = 0; i < VECTOR_SIZE; i++)
        bits |= (uint32_t)((signed char)at[i] < limit) << i;
    return bits;
#endif
}

/* The first `byte` from `at` on, or `end`. Quicker than memchr when it is near. */
static inline const char *bytes_find(const char *at, const char *end, char byte)
{
    for (; at < end; at += 2 * VECTOR_SIZE) {
        const uint32_t found = vector_equal(at, byte) | vector_equal(at + VECTOR_SIZE, byte) << 16;
        if (found)
            return MIN(at + lowest_bit(found), end);
    }
    return end;
}

static inline const char *bytes_skip_space(const char *at, const char *end)
{
    while (at < end && byte_is_space(*at))
        at++;
    return at;
}

static inline Span bytes_between(const char *start, const char *end)
{
    return (Span){start, (size_t)(end - start)};
}

static inline bool bytes_start_nocase(const char *at, const char *end, Span prefix)
{
    return (size_t)(end - at) >= prefix.length &&
           span_equal_nocase((Span){at, prefix.length}, prefix);
}

/* Lets `more` bytes and a NUL be written after the end of `string`. */
static inline void bytes_reserve(GString *string, size_t more)
{
    const size_t length = string->len;
    if (length + more >= string->allocated_len)
        g_string_truncate(g_string_set_size(string, length + more), length);
}

/* Makes `string` fit to be read by the functions above, until it next changes. */
static inline Span bytes_padded(GString *string)
{
    bytes_reserve(string, BYTES_PADDING);
    memset(string->str + string->len, 0, BYTES_PADDING);
    return span_of_string(string);
}
