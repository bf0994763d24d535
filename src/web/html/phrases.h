/* Decodes and keeps the strings of one page: hrefs, anchors, the title. A string that needs no
 * decoding is not copied. Input is padded (see bytes.h); results last until the next page. */
#pragma once

#include "web/html/decoder.h"

typedef struct {
    Decoder decoder;
    GStringChunk *kept;
    GString *scratch;
    /* Source bytes that may still be read. Nested and cloned links repeat their text, so without
     * this limit a small page could take any amount of time and memory. */
    size_t allowance;
    bool exhausted; /* some strings were left empty */
} Phrases;

void phrases_init(Phrases *phrases);
void phrases_clear(Phrases *phrases);
void phrases_start_page(Phrases *phrases, Decoder decoder, size_t page_length);

/* The value of an attribute; absent if `source` is. */
Span phrases_value(Phrases *phrases, Span source);

/* These two collapse white space and cut at HTML_MAX_PHRASE. */
Span phrases_collapsed_value(Phrases *phrases, Span source);
Span phrases_collapsed_text(Phrases *phrases, Span source);
