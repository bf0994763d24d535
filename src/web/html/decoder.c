#include "web/html/decoder.h"

static void append(GString *utf8, Span text)
{
    g_string_append_len(utf8, text.data, (gssize)text.length);
}

/* Appends up to the next '&', NUL or carriage return, and returns where that is. */
static const char *append_characters(const Decoder *decoder, const char *start, const char *end,
                                     GString *utf8)
{
    uint32_t not_ascii = 0;
    const char *at = start;
    while (at < end) {
        const uint32_t stops = vector_equal(at, '&') | vector_equal(at, '\0') |
                               vector_equal(at, '\r') | ~decoder_lanes(at, end);
        const size_t length = lowest_bit(stops);
        not_ascii |= vector_below(at, 0) & ((1U << length) - 1);
        at += length;
        if (length < VECTOR_SIZE)
            break;
    }
    if (not_ascii)
        charset_decode(decoder->charset, bytes_between(start, at), utf8);
    else if (at > start)
        append(utf8, bytes_between(start, at));
    return at;
}

static void append_decoded(const Decoder *decoder, Span source, bool in_attribute, GString *utf8)
{
    const char *end = source.data + source.length;
    const char *at = source.data;
    while ((at = append_characters(decoder, at, end, utf8)) < end) {
        if (*at == '\0') {
            if (in_attribute)
                append(utf8, SPAN("\xEF\xBF\xBD"));
            at++;
        } else if (!decoder->references) {
            g_string_append_c(utf8, *at++);
        } else if (*at == '&') {
            append(utf8, references_read(decoder->references, &at, end, in_attribute));
        } else if (++at == end || *at != '\n') {
            g_string_append_c(utf8, '\n');
        }
    }
}

void decoder_append_value(const Decoder *decoder, Span value, GString *utf8)
{
    append_decoded(decoder, value, true, utf8);
}

void decoder_append_text(const Decoder *decoder, Span text, GString *utf8)
{
    append_decoded(decoder, text, false, utf8);
}

void decoder_collapse(GString *utf8, size_t start)
{
    static const bool is_space[256] = {
        [' '] = true, ['\t'] = true, ['\n'] = true, ['\f'] = true, ['\r'] = true};
    char *const text = utf8->str;
    const size_t length = utf8->len;
    size_t kept = start;
    bool after_space = start == 0 || text[start - 1] == ' ';
    /* Without branches, which no processor could predict here. */
    for (size_t i = start; i < length; i++) {
        const char byte = text[i];
        const bool space = is_space[(uint8_t)byte];
        text[kept] = (char)(space ? ' ' : byte);
        kept += !(space & after_space);
        after_space = space;
    }
    g_string_truncate(utf8, kept);
}
