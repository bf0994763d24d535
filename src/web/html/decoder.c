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
    if (not_ascii && decoder->charset)
        charset_decode(decoder->charset, bytes_between(start, at), utf8);
    else if (at > start)
        append(utf8, bytes_between(start, at));
    return at;
}

void decoder_append(const Decoder *decoder, Span source, StringKind kind, GString *utf8)
{
    const char *end = source.data + source.length;
    const char *at = source.data;
    while ((at = append_characters(decoder, at, end, utf8)) < end) {
        if (*at == '\0') {
            append(utf8, kind == IN_TEXT ? SPAN("") : SPAN("\uFFFD"));
            at++;
        } else if (!decoder->references || (*at == '&' && kind == IN_RAW_TEXT)) {
            g_string_append_c(utf8, *at++);
        } else if (*at == '&') {
            append(utf8, references_read(decoder->references, &at, end, kind == IN_VALUE));
        } else if (++at == end || *at != '\n') {
            g_string_append_c(utf8, '\n');
        }
    }
}

const char *decoder_end_of_non_ascii(const char *at, const char *end)
{
    for (; at < end; at += VECTOR_SIZE) {
        const uint32_t references = vector_equal(at, '&');
        if (references)
            return MIN(at + lowest_bit(references), end);
        if (!vector_below(at, 0))
            return at;
    }
    return end;
}

/* The output of decoder_append_words(), which has reserved room for it in the string. */
typedef struct {
    char *out;
    bool after_space;
    bool began; /* something has been put, even if it collapsed to nothing */
    bool began_with_space;
} Words;

/* Appends a byte, unless it is a NUL or a second space. Branches here would be mispredicted. */
static inline void put_byte(Words *words, char byte)
{
    const bool space = byte_is_space(byte);
    const bool counts = byte != '\0';
    *words->out = (char)(space ? ' ' : byte);
    words->out += counts & !(space & words->after_space);
    words->after_space = space | (words->after_space & !counts);
    words->began_with_space |= space & !words->began;
    words->began |= counts;
}

static inline void put_bytes(Words *words, Span bytes)
{
    for (size_t i = 0; i < bytes.length; i++)
        put_byte(words, bytes.data[i]);
}

/* Copies up to 16 bytes that need neither decoding nor collapsing, and returns how many. */
static inline size_t put_plain(Words *words, const char *at, const char *end)
{
    const uint32_t spaces = vector_equal(at, ' ');
    const uint32_t spare_spaces = spaces & (spaces << 1 | words->after_space | !words->began);
    const size_t length =
        lowest_bit(decoder_special_bytes(at) | spare_spaces | ~decoder_lanes(at, end));
    if (length > 0) {
        memcpy(words->out, at, VECTOR_SIZE);
        words->out += length;
        words->after_space = at[length - 1] == ' ';
        words->began = true;
    }
    return length;
}

static inline const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && !decoder_ink(at))
        at += VECTOR_SIZE;
    return at < end ? MIN(at + lowest_bit(decoder_ink(at)), end) : end;
}

/* Decodes into the reserved room, then collapses the white space of the result in place. */
static inline void put_non_ascii(Words *words, const Decoder *decoder, Span piece, GString *utf8)
{
    if (!decoder->charset) {
        put_bytes(words, piece);
        return;
    }
    utf8->len = (size_t)(words->out - utf8->str);
    charset_decode(decoder->charset, piece, utf8);
    put_bytes(words, bytes_between(words->out, utf8->str + utf8->len));
}

bool decoder_append_words(const Decoder *decoder, Span text, GString *utf8)
{
    /* No byte becomes more than three, so the string will not move. */
    const size_t start = utf8->len;
    bytes_reserve(utf8, (decoder->charset ? 3 : 1) * text.length + VECTOR_SIZE);
    Words words = {.out = utf8->str + start,
                   .after_space = start == 0 || byte_is_space(utf8->str[start - 1])};

    const char *end = text.data + text.length;
    for (const char *at = text.data; at < end;) {
        const size_t plain = put_plain(&words, at, end);
        at += plain;
        if (plain == VECTOR_SIZE || at == end)
            continue;
        if (*at & 0x80) {
            const Span piece = bytes_between(at, decoder_end_of_non_ascii(at, end));
            put_non_ascii(&words, decoder, piece, utf8);
            at += piece.length;
        } else if (*at == '&' && decoder->references) {
            put_bytes(&words, references_read(decoder->references, &at, end, false));
        } else {
            put_byte(&words, *at++);
            if (words.after_space && words.began)
                at = skip_blanks(at, end);
        }
    }
    *words.out = '\0';
    utf8->len = (size_t)(words.out - utf8->str);
    return words.began_with_space;
}
