/* Borrowed bytes, not NUL-terminated unless their owner says so. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data; /* NULL means absent, which differs from empty */
    size_t length;
} Span;

#define SPAN(literal) ((Span){(literal), sizeof(literal) - 1})

/* The two arguments of printf's "%.*s". */
#define SPAN_ARGS(span) (int)(span).length, (span).data

static inline Span span_of(const char *text)
{
    return (Span){text, text ? strlen(text) : 0};
}

static inline Span span_of_string(const GString *string)
{
    return (Span){string->str, string->len};
}

static inline Span span_slice(Span span, size_t start, size_t end)
{
    /* Adding even 0 to the NULL of an absent span is undefined. Compilers optimise the test
     * away. */
    return (Span){start > 0 ? span.data + start : span.data, end - start};
}

static inline bool span_equal(Span a, Span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool span_equal_nocase(Span a, Span b)
{
    return a.length == b.length &&
           (a.length == 0 || g_ascii_strncasecmp(a.data, b.data, a.length) == 0);
}

static inline bool span_has_prefix(Span span, Span prefix)
{
    return span.length >= prefix.length && span_equal((Span){span.data, prefix.length}, prefix);
}

static inline bool span_has_suffix(Span span, Span suffix)
{
    return span.length >= suffix.length &&
           span_equal(span_slice(span, span.length - suffix.length, span.length), suffix);
}

static inline bool span_contains(Span span, const char *part)
{
    return span.length > 0 && memmem(span.data, span.length, part, strlen(part)) != NULL;
}

/* One ASCII digit or more, and nothing else. */
static inline bool span_is_digits(Span span)
{
    for (size_t i = 0; i < span.length; i++)
        if ((unsigned char)(span.data[i] - '0') > 9)
            return false;
    return span.length > 0;
}

/* Without ASCII white space at either end. */
static inline Span span_trim(Span span)
{
    while (span.length > 0 && g_ascii_isspace(span.data[0])) {
        span.data++;
        span.length--;
    }
    while (span.length > 0 && g_ascii_isspace(span.data[span.length - 1]))
        span.length--;
    return span;
}

/* Removes from `rest`, and returns, what comes before the first `separator`. After the last piece
 * `rest` is absent, so `while (rest.data)` visits every piece, empty ones too. */
static inline Span span_cut(Span *rest, char separator)
{
    const Span whole = *rest;
    const char *found = whole.length > 0 ? memchr(whole.data, separator, whole.length) : NULL;
    if (!found) {
        *rest = (Span){0};
        return whole;
    }
    const size_t length = (size_t)(found - whole.data);
    *rest = span_slice(whole, length + 1, whole.length);
    return span_slice(whole, 0, length);
}

static inline char *span_dup(Span span)
{
    return g_strndup(span.data, span.length);
}
