/* Integers as text, for output where printf would be most of the work. */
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
