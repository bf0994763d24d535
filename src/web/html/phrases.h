/* Decodes and keeps the strings of one page: hrefs, anchors, the title. A string that needs no
 * decoding is not copied. Input is padded (see bytes.h); results last until the next page. */
#pragma once

#include "web/html/decoder.h"

typedef struct {
    Decoder decoder;
    GStringChunk *kept;
    GString *scratch;
    GString *value; /* decoded, and not yet collapsed */
    /* How many more source bytes may be decoded. A thousand nested links around a megabyte of text
     * would each have all of it as their anchor, so the page's size alone is no limit. */
    size_t allowance;
    bool exhausted; /* some strings were left empty */
} Phrases;

void phrases_init(Phrases *phrases);
void phrases_clear(Phrases *phrases);
void phrases_start_page(Phrases *phrases, Decoder decoder, size_t page_length);

/* The slow halves of the functions below. */
Span phrases_decode_value(Phrases *phrases, Span source);
Span phrases_decode_text(Phrases *phrases, Span source);

/* The value of an attribute; absent if `source` is. */
static inline Span phrases_value(Phrases *phrases, Span source)
{
    /* In a tree, the copies of one link share its href, so each is charged to the allowance. */
    if (!source.data || (phrases->decoder.references && decoder_is_plain(source)))
        return source;
    return phrases_decode_value(phrases, source);
}

/* These two collapse white space and cut at HTML_MAX_PHRASE. */

Span phrases_collapsed_value(Phrases *phrases, Span source);

/* `source` is a stretch of the transcript. */
static inline Span phrases_collapsed_text(Phrases *phrases, Span source)
{
    /* The usual anchor, such as "Read more", is one piece of up to 32 plain ASCII bytes with single
     * spaces inside, and is returned as it is, without the transcript's NUL. */
    const size_t length = source.length - 1;
    if (length - 1 < 2 * VECTOR_SIZE) {
        const char *at = source.data;
        const uint64_t spaces = vector_equal(at, ' ') | vector_equal(at + VECTOR_SIZE, ' ') << 16;
        const uint64_t special = decoder_special_bytes(at) | decoder_special_bytes(at + VECTOR_SIZE)
                                                                 << 16;
        const uint64_t last = UINT64_C(1) << (length - 1);
        const uint64_t spare_spaces = spaces & (spaces << 1 | 1 | last);
        if (((special | spare_spaces) & (2 * last - 1)) == 0)
            return (Span){at, length};
    }
    return phrases_decode_text(phrases, source);
}
