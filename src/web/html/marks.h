/* The first of the two passes by which the skimmer streams. For one stretch of the page, it lists
 * with vector instructions where tags may start and end, so that the second pass (fast_scan.h) can
 * jump from one to the next. */
#pragma once

#include "web/html/bytes.h"

/* Small enough to stay in the first-level cache. Also, a script is skipped without marks, and those
 * already made for its start are wasted. */
#define MARKS_STRETCH 4096

typedef struct {
    Span stretch;
    size_t open_count;
    uint16_t opens[MARKS_STRETCH + 64]; /* the offset of every '<' */
    /* A bit for each byte at which a tag ends or needs a closer look: '>', a single quote, and
     * whatever could come just before a rel or role attribute. Past the stretch, all are set. */
    uint64_t stops[MARKS_STRETCH / 64 + 2];
} Marks;

/* Marks the first MARKS_STRETCH bytes of `source`, which is padded (see bytes.h). */
void marks_find(Marks *marks, Span source);

/* The first stop from `at` on, which may be up to 32 bytes past the stretch. */
static inline const char *marks_next_stop(const Marks *marks, const char *at)
{
    /* A word read at any byte of the bitmap holds at least this many bits from a given one on. */
    const size_t window = 56;
    const size_t offset = (size_t)(at - marks->stretch.data);
    const char *bytes = (const char *)marks->stops + offset / 8;
    uint64_t bits;
    while ((bits = word_at(bytes) >> (offset % 8)) == 0) {
        bytes += window / 8;
        at += window;
    }
    return at + lowest_bit(bits);
}
