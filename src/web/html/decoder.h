/* Turns what a parser hands over into the strings that are reported. The skimmer hands over the
 * page's own bytes, so only what is reported is ever decoded. All input is padded (see bytes.h). */
#pragma once

#include "web/charset.h"
#include "web/html/bytes.h"
#include "web/html/reference.h"

typedef struct {
    /* Both are NULL for the strings of a tree, which have been decoded already. */
    const Charset *charset; /* one that keeps ASCII */
    References *references;
} Decoder;

/* Where in the source a string stands, which decides what '&' and NUL mean in it. */
typedef enum {
    IN_VALUE,    /* of an attribute */
    IN_TEXT,     /* between tags, where a NUL is dropped */
    IN_RCDATA,   /* in a title or a textarea */
    IN_RAW_TEXT, /* in a script, a style or a name, where references do not count */
} StringKind;

/* Appends `source` in UTF-8, with its references and newlines decoded. */
void decoder_append(const Decoder *decoder, Span source, StringKind kind, GString *utf8);

/* Appends text with its white space collapsed. None is left at the very start of `utf8`; one space
 * may be left at the end, so that more can follow. A NUL is dropped, but ends any reference or
 * multi-byte character. Returns whether the text began with white space. */
bool decoder_append_words(const Decoder *decoder, Span text, GString *utf8);

/* `at` is a byte that is not ASCII. Returns the end of the piece to give to charset_decode(): the
 * next '&', or the next 16 bytes of ASCII. Stopping at the first space would cost a call for each
 * word of a Russian page. */
const char *decoder_end_of_non_ascii(const char *at, const char *end);

/* A mask with a bit for each of the 16 bytes from `at` that lie before `end`. */
static inline uint32_t decoder_lanes(const char *at, const char *end)
{
    return (1U << MIN(end - at, VECTOR_SIZE)) - 1;
}

/* Bit i says whether decoding might change at[i]. */
static inline uint32_t decoder_special_bytes(const char *at)
{
    return vector_below(at, ' ') | vector_equal(at, '&');
}

/* Bit i says whether at[i] is something other than the commonest white space or a NUL. */
static inline uint32_t decoder_ink(const char *at)
{
    return 0xFFFF ^ (vector_equal(at, ' ') | vector_equal(at, '\n') | vector_equal(at, '\t') |
                     vector_equal(at, '\r') | vector_equal(at, '\0'));
}

/* Whether decoding would certainly leave `source` as it is. */
static inline bool decoder_is_plain(Span source)
{
    for (size_t done = 0;; done += 2 * VECTOR_SIZE) {
        const char *at = source.data + done;
        const uint64_t special = decoder_special_bytes(at) | decoder_special_bytes(at + VECTOR_SIZE)
                                                                 << 16;
        if (source.length - done <= 2 * VECTOR_SIZE)
            return (special & ((UINT64_C(1) << (source.length - done)) - 1)) == 0;
        if (special)
            return false;
    }
}
