#include "web/html/phrases.h"

#include "web/html/html.h"

#define CHUNK_SIZE 32768
#define BASIC_ALLOWANCE ((size_t)16 << 20)

void phrases_init(Phrases *phrases)
{
    *phrases = (Phrases){.kept = g_string_chunk_new(CHUNK_SIZE), .scratch = g_string_new(NULL)};
}

void phrases_clear(Phrases *phrases)
{
    g_string_chunk_free(phrases->kept);
    g_string_free(phrases->scratch, TRUE);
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

Span phrases_value(Phrases *phrases, Span source)
{
    if (!source.data)
        return source;
    if (!afford(phrases, source))
        return SPAN("");
    /* What gumbo has decoded lies in its tree, which does not outlast the reading. */
    if (phrases->decoder.references && decoder_is_plain(source))
        return source;
    decoder_append_value(&phrases->decoder, source, g_string_truncate(phrases->scratch, 0));
    return keep(phrases, span_of_string(phrases->scratch));
}

static Span keep_collapsed_scratch(Phrases *phrases)
{
    decoder_collapse(phrases->scratch, 0);
    Span text = span_of_string(phrases->scratch);
    if (text.length > HTML_MAX_PHRASE) {
        const char *last = g_utf8_find_prev_char(text.data, text.data + HTML_MAX_PHRASE + 1);
        text = bytes_between(text.data, last);
    }
    if (text.length > 0 && text.data[text.length - 1] == ' ')
        text.length--;
    return keep(phrases, text);
}

Span phrases_collapsed_value(Phrases *phrases, Span source)
{
    if (source.length == 0 || !afford(phrases, source))
        return SPAN("");
    decoder_append_value(&phrases->decoder, source, g_string_truncate(phrases->scratch, 0));
    return keep_collapsed_scratch(phrases);
}

static bool is_blank(char byte)
{
    return (uint8_t)byte <= ' ' && (byte == '\0' || byte_is_space(byte));
}

Span phrases_collapsed_text(Phrases *phrases, Span source)
{
    if (!afford(phrases, source))
        return SPAN("");
    const char *start = source.data;
    const char *end = start + source.length;
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    source = bytes_between(start, end);
    if (source.length <= HTML_MAX_PHRASE && decoder_is_plain_phrase(source))
        return source;
    decoder_append_text(&phrases->decoder, source, g_string_truncate(phrases->scratch, 0));
    return keep_collapsed_scratch(phrases);
}
