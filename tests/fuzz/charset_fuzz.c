/* Encodings. The input is a line with a label, then bytes that are decoded, encoded and sniffed. */
#include "fuzz.h"

#include "web/exchange.h"
#include "web/html/encoding.h"

static bool is_named(const Charset *charset, const char *prefix)
{
    return g_str_has_prefix(charset_name(charset), prefix);
}

static const Charset *check_label(Span label)
{
    const Charset *charset = charset_for_label(label);
    g_autoptr(GString) loose = g_string_new(" \t");
    for (size_t i = 0; i < label.length; i++)
        g_string_append_c(loose, g_ascii_toupper(label.data[i]));
    g_assert_true(charset == charset_for_label(span_of_string(g_string_append_c(loose, '\f'))));
    g_assert_true(!charset || charset == charset_for_label(span_of(charset_name(charset))));
    return charset;
}

static GString *decode(const Charset *charset, Span bytes)
{
    GString *text = g_string_new(NULL);
    charset_decode(charset, bytes, text);
    for (Span rest = span_of_string(text); rest.data;)
        g_assert_true(fuzz_is_utf8(span_cut(&rest, '\0')));
    return text;
}

/* Markup is read undecoded, and sitemaps in slices, on the strength of this: the bytes below '0'
 * and those from ':' to '?' are never part of another character. */
static void check_markup_survives(const Charset *charset, Span bytes, Span whole)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    size_t start = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        const uint8_t byte = (uint8_t)bytes.data[i];
        if (charset_keeps_ascii(charset) ? byte >= 0x80 : byte > '?' || g_ascii_isdigit(byte))
            continue;
        charset_decode(charset, span_slice(bytes, start, i + 1), joined);
        g_assert_cmpint(joined->str[joined->len - 1], ==, byte);
        start = i + 1;
    }
    charset_decode(charset, span_slice(bytes, start, bytes.length), joined);
    fuzz_assert_same(span_of_string(joined), whole);
}

/* Several characters may share a code, so it is the bytes that come back. */
static void check_round_trip(const Charset *charset, Span text)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    charset_encode_query(charset, text, bytes);
    g_autoptr(GString) decoded = decode(charset, span_of_string(bytes));
    g_autoptr(GString) again = g_string_new(NULL);
    charset_encode_query(charset, span_of_string(decoded), again);
    fuzz_assert_same(span_of_string(again), span_of_string(bytes));
}

static void check_decoding(const Charset *charset, Span bytes)
{
    g_autoptr(GString) text = decode(charset, bytes);
    if (charset == charset_utf8() && fuzz_is_utf8(bytes))
        fuzz_assert_same(span_of_string(text), bytes);
    if (is_named(charset, "UTF-16") || is_named(charset, "replacement"))
        return;
    if (!is_named(charset, "ISO-2022"))
        check_markup_survives(charset, bytes, span_of_string(text));
    check_round_trip(charset, span_of_string(text));
    check_round_trip(charset, bytes);
}

static Encoding sniff(Span body, char padding, const Charset *header, bool xhtml)
{
    g_autofree char *copy = g_malloc(body.length + RESPONSE_PADDING);
    memcpy(copy, body.data, body.length);
    memset(copy + body.length, padding, RESPONSE_PADDING);
    return encoding_sniff((Span){copy, body.length}, header, xhtml);
}

static void check_sniffing(Span body, const Charset *header, bool xhtml)
{
    const Encoding found = sniff(body, '>', header, xhtml);
    g_assert_true(found.charset == sniff(body, '"', header, xhtml).charset);
    size_t mark_length = 0;
    const Charset *marked = charset_from_bom(body, &mark_length);
    g_assert_cmpuint(found.bom_length, ==, mark_length);
    if (marked || header)
        g_assert_true(found.charset == (marked ? marked : header) && !found.tentative);
    else if (is_named(found.charset, "UTF-16"))
        g_assert_true(fuzz_has_byte(span_slice(body, 0, 2), '\0') && !found.tentative);
    else
        g_assert_true(found.tentative != xhtml);
}

void fuzz_one(Span input)
{
    const Charset *charset = check_label(fuzz_take_line(&input));
    check_sniffing(input, charset, false);
    check_sniffing(input, charset, true);
    check_decoding(charset ? charset : charset_utf8(), input);
}
