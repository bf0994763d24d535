/* Writing numbers into a row of features. Each call appends one byte. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint8_t *next;
} Row;

static inline void row_put(Row *row, float value)
{
    *row->next++ = (uint8_t)CLAMP(value, 0, 255);
}

static inline float share_of(float part, float whole)
{
    return whole > 0 ? part / whole : 0;
}

static inline void row_put_share(Row *row, float part, float whole)
{
    row_put(row, 255 * share_of(part, whole));
}

/* Eight steps to each doubling: the exponent of a float and the first three bits after it. */
static inline void row_put_amount(Row *row, float amount)
{
    const float from_one = amount + 1;
    uint32_t bits;
    memcpy(&bits, &from_one, sizeof bits);
    *row->next++ = (uint8_t)((bits >> 20) - (127 << 3));
}

static inline void row_put_log_odds(Row *row, float log_odds)
{
    row_put(row, 128 + 16 * log_odds);
}
