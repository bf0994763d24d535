#include "web/html/phrases.h"

#include "web/html/html.h"

#define CHUNK_SIZE 32768
#define BASIC_ALLOWANCE ((size_t)16 << 20)

void phrases_init(Phrases *phrases)
{
    *phrases = (Phrases){.kept = g_string_chunk_new(CHUNK_SIZE),
                         .scratch = g_string_new(NULL),
                         .value = g_string_new(NULL)};
}

void phrases_clear(Phrases *phrases)
{
    g_string_chunk_free(phrases->kept);
    g_string_free(phrases->scratch, TRUE);
    g_string_free(phrases->value, TRUE);
}

void phrases_start_page(Phrases *phrases, Decoder decoder, size_t page_length)
{
    g_string_chunk_clear(phrases->kept);
    phrases->decoder = decoder;
    phrases->allowance = BASIC_ALLOWANCE + 2 * page_length;
    phrases->exhausted = false;
}

static bool afford(Phrases *phrases, Span source)
{
    if (source.length > phrases->allowance) {
        phrases->exhausted = true;
        return false;
    }
    phrases->allowance -= source.length;
    return true;
}

static Span keep(Phrases *phrases, Span text)
{
    text.data = g_string_chunk_insert_len(phrases->kept, text.data, (gssize)text.length);
    return text;
}

Span phrases_decode_value(Phrases *phrases, Span source)
{
    if (!afford(phrases, source))
        return SPAN("");
    decoder_append(&phrases->decoder, source, IN_VALUE, g_string_truncate(phrases->scratch, 0));
    return keep(phrases, span_of_string(phrases->scratch));
}

static Span keep_words(Phrases *phrases, const Decoder *decoder, Span source)
{
    decoder_append_words(decoder, source, g_string_truncate(phrases->scratch, 0));
    Span text = span_of_string(phrases->scratch);
    if (text.length > HTML_MAX_PHRASE) {
        const char *last = g_utf8_find_prev_char(text.data, text.data + HTML_MAX_PHRASE + 1);
        text = bytes_between(text.data, last);
    }
    if (text.length > 0 && text.data[text.length - 1] == ' ')
        text.length--;
    return keep(phrases, text);
}

/* Whether `source`, which has no space at either end, is already decoded, collapsed and short. */
static bool needs_nothing_done(Span source)
{
    const char *end = source.data + source.length;
    for (const char *at = source.data; at < end; at += VECTOR_SIZE) {
        const uint32_t doubled = vector_equal(at, ' ') & vector_equal(at + 1, ' ');
        if ((decoder_special_bytes(at) | doubled) & decoder_lanes(at, end))
            return false;
    }
    return source.length <= HTML_MAX_PHRASE;
}

Span phrases_collapsed_value(Phrases *phrases, Span source)
{
    if (source.length == 0 || !afford(phrases, source))
        return SPAN("");
    if (phrases->decoder.references && source.data[0] != ' ' &&
        source.data[source.length - 1] != ' ' && needs_nothing_done(source))
        return source;
    decoder_append(&phrases->decoder, source, IN_VALUE, g_string_truncate(phrases->value, 0));
    return keep_words(phrases, &(Decoder){0}, bytes_padded(phrases->value));
}

/* Indentation can be far longer than the words inside it. */
static Span trim_blanks(Span text)
{
    const char *end = text.data + text.length;
    const char *first = NULL;
    const char *last = NULL;
    for (const char *at = text.data; at < end; at += VECTOR_SIZE) {
        const uint32_t ink = decoder_ink(at) & decoder_lanes(at, end);
        if (ink) {
            first = first ? first : at + lowest_bit(ink);
            last = at + 31 - __builtin_clz(ink);
        }
    }
    return first ? bytes_between(first, last + 1) : SPAN("");
}

Span phrases_decode_text(Phrases *phrases, Span source)
{
    if (!afford(phrases, source))
        return SPAN("");
    source = trim_blanks(source);
    if (needs_nothing_done(source))
        return source;
    return keep_words(phrases, &phrases->decoder, source);
}
