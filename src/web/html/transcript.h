/* The text of a page, in document order and as the parser gave it. Anchors, the title and the
 * text's digest are made from it. A NUL follows each piece, so that "&am<b>p;" does not become a
 * reference. */
#pragma once

#include "web/html/bytes.h"

typedef struct {
    char *data; /* padded (see bytes.h) */
    size_t length;
    size_t capacity;
} Transcript;

void transcript_init(Transcript *transcript);
void transcript_clear(Transcript *transcript);

/* Makes room for `more` bytes, NULs included, which the caller may then write itself. */
void transcript_reserve(Transcript *transcript, size_t more);

void transcript_append(Transcript *transcript, Span piece);

static inline Span transcript_since(const Transcript *transcript, size_t start)
{
    return (Span){transcript->data + start, transcript->length - start};
}
