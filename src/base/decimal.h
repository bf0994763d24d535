/* Integers to and from Spans. printf would be most of the work of an export, and the readers of
 * libc and GLib need a NUL after the digits. */
#pragma once

#include "base/span.h"

#include <stdint.h>

typedef struct {
    char bytes[sizeof "-9223372036854775808"];
} DecimalBuffer;

/* The result lies in `buffer`, and is not NUL-terminated. */
static inline Span decimal_of(int64_t number, DecimalBuffer *buffer)
{
    char *const end = buffer->bytes + sizeof buffer->bytes;
    char *start = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0)
        *--start = '-';
    return (Span){start, (size_t)(end - start)};
}

/* Removes the digits that `rest` starts with, and returns how many there were. `*number` is 0 for
 * none, and INT64_MAX for 19 or more that count. */
static inline size_t decimal_take(Span *rest, int64_t *number)
{
    const int64_t least_of_18_digits = INT64_C(100000000000000000);
    size_t count = 0;
    int64_t value = 0;
    for (; count < rest->length && g_ascii_isdigit(rest->data[count]); count++)
        value = value < least_of_18_digits ? value * 10 + (rest->data[count] - '0') : INT64_MAX;
    *rest = span_slice(*rest, count, rest->length);
    *number = value;
    return count;
}

/* -1 unless `text` is digits alone, for a number of at most 18 of them. */
static inline int64_t decimal_value(Span text)
{
    int64_t number = 0;
    return decimal_take(&text, &number) > 0 && text.length == 0 && number < INT64_MAX ? number : -1;
}
