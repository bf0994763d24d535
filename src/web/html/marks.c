#include "web/html/marks.h"

#include "web/html/avx2.h"

#define BLOCK 64
#define LOOKAHEAD 3

typedef struct {
    uint64_t opens;
    uint64_t stops;
} Block;

/* A possible rel or role attribute is a byte below '0' (white space, a quote or '/'), then 'r', any
 * byte, and 'l'. A false match, as in " rule", only sends that tag the slower way. */
static inline Block classify_narrow(const char *block)
{
    Block bits = {0};
    for (unsigned i = 0; i < BLOCK; i += VECTOR_SIZE) {
        const char *at = block + i;
        const uint64_t opens = vector_equal(at, '<');
        const uint64_t names = vector_below(at, '0') &
                               (vector_equal(at + 1, 'r') | vector_equal(at + 1, 'R')) &
                               (vector_equal(at + 3, 'l') | vector_equal(at + 3, 'L'));
        bits.opens |= opens << i;
        bits.stops |= (names | vector_equal(at, '>') | vector_equal(at, '\'')) << i;
    }
    return bits;
}

/* Appends the offset of each bit of `opens`. It writes four at a time, even if that is too many,
 * since a branch on their number would be mispredicted. The next call overwrites the excess. */
static inline uint16_t *list_opens(uint16_t *list, uint64_t opens, size_t offset)
{
    uint16_t *const end = list + __builtin_popcountll(opens);
    do {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            *list++ = (uint16_t)(offset + lowest_bit(opens | UINT64_C(1) << 63));
            opens &= opens - 1;
        }
    } while (opens);
    return end;
}

static size_t mark_blocks_narrow(Marks *marks, const char *source, size_t length)
{
    uint16_t *list = marks->opens;
    for (size_t offset = 0; offset < length; offset += BLOCK) {
        const Block bits = classify_narrow(source + offset);
        marks->stops[offset / BLOCK] = GUINT64_TO_LE(bits.stops);
        list = list_opens(list, bits.opens, offset);
    }
    return (size_t)(list - marks->opens);
}

#ifdef AVX2_FUNCTION
AVX2_FUNCTION static inline Block classify_half(const char *at)
{
    const __m256i bytes = avx2_load(at);
    const __m256i lower = _mm256_set1_epi8(0x20);
    const __m256i names = avx2_below(bytes, '0') & avx2_equal(avx2_load(at + 1) | lower, 'r') &
                          avx2_equal(avx2_load(at + 3) | lower, 'l');

    return (Block){.opens = avx2_bits(avx2_equal(bytes, '<')),
                   .stops = avx2_bits(names | avx2_equal(bytes, '>') | avx2_equal(bytes, '\''))};
}

AVX2_FUNCTION static size_t mark_blocks_wide(Marks *marks, const char *source, size_t length)
{
    uint16_t *list = marks->opens;
    for (size_t offset = 0; offset < length; offset += BLOCK) {
        const Block low = classify_half(source + offset);
        const Block high = classify_half(source + offset + BLOCK / 2);
        marks->stops[offset / BLOCK] = low.stops | high.stops << 32;
        list = list_opens(list, low.opens | high.opens << 32, offset);
    }
    return (size_t)(list - marks->opens);
}
#endif

/* `length` is a whole number of blocks. Returns how many opens there are. */
static size_t mark_blocks(Marks *marks, const char *source, size_t length)
{
#ifdef AVX2_FUNCTION
    if (avx2_usable())
        return mark_blocks_wide(marks, source, length);
#endif
    return mark_blocks_narrow(marks, source, length);
}

void marks_find(Marks *marks, Span source)
{
    const size_t length = MIN(source.length, MARKS_STRETCH);
    const size_t rest = length % BLOCK;
    const size_t whole = length - rest;
    marks->stretch = (Span){source.data, length};
    marks->open_count = mark_blocks(marks, source.data, whole);

    uint64_t last_stops = UINT64_MAX << rest;
    if (rest > 0) {
        char block[BLOCK + LOOKAHEAD] = {0};
        memcpy(block, source.data + whole, rest);
        const Block bits = classify_narrow(block);
        last_stops |= bits.stops;
        const uint16_t *end = list_opens(marks->opens + marks->open_count, bits.opens, whole);
        marks->open_count = (size_t)(end - marks->opens);
    }
    marks->stops[whole / BLOCK] = GUINT64_TO_LE(last_stops);
    marks->stops[whole / BLOCK + 1] = UINT64_MAX;
}
