/* The text of a page, gathered undecoded and in document order. Anchors and the title are
 * stretches of it. A NUL follows each piece, so that "&am<b>p;" does not become a reference. */
#pragma once

#include "web/html/decoder.h"

typedef struct {
    char *data; /* padded (see bytes.h) */
    size_t length;
    size_t capacity;

    /* The visible text and the prose, made of the first `published` bytes. */
    GString *text;
    GString *prose;
    size_t published;
} Transcript;

void transcript_init(Transcript *transcript);
void transcript_clear(Transcript *transcript);
void transcript_start_page(Transcript *transcript);

/* Makes room for `more` bytes, NULs included, which the caller may then write itself. */
void transcript_reserve(Transcript *transcript, size_t more);

void transcript_append(Transcript *transcript, Span piece);

/* Adds what has been gathered since the last call to the text, and perhaps to the prose. */
void transcript_publish(Transcript *transcript, const Decoder *decoder, bool is_prose);

/* Keeps what is published next from joining the last word. */
void transcript_break_word(Transcript *transcript);

static inline Span transcript_since(const Transcript *transcript, size_t start)
{
    return (Span){transcript->data + start, transcript->length - start};
}
