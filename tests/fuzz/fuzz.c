#include "fuzz.h"

#include "web/url.h"

#include <libdeflate.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* GLib only warns of a broken precondition. And g_error() ends in SIGTRAP, at which libFuzzer would
 * not save the input. */
static void abort_on_complaint(const char *domain, GLogLevelFlags level, const char *message,
                               gpointer user)
{
    g_log_default_handler(domain, level, message, user);
    if (level & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_log_set_default_handler(abort_on_complaint, NULL);
    fuzz_one((Span){size > 0 ? (const char *)data : "", size});
    return 0;
}

uint8_t fuzz_take_byte(Span *input)
{
    if (input->length == 0)
        return 0;
    const uint8_t byte = (uint8_t)input->data[0];
    *input = span_slice(*input, 1, input->length);
    return byte;
}

Span fuzz_take_line(Span *input)
{
    const Span line = span_cut(input, '\n');
    if (!input->data)
        *input = SPAN("");
    return line;
}

bool fuzz_has_byte(Span text, char byte)
{
    return text.length > 0 && memchr(text.data, byte, text.length);
}

GString *fuzz_replace(Span text, char byte, const char *replacement)
{
    GString *result = g_string_sized_new(text.length);
    while (text.data) {
        const Span piece = span_cut(&text, byte);
        g_string_append_len(result, piece.data, (gssize)piece.length);
        g_string_append(result, text.data ? replacement : "");
    }
    return result;
}

GString *fuzz_gzip(Span bytes)
{
    static struct libdeflate_compressor *compressor;
    if (!compressor)
        compressor = libdeflate_alloc_compressor(1);
    GString *packed = g_string_sized_new(libdeflate_gzip_compress_bound(compressor, bytes.length));
    return g_string_set_size(packed, libdeflate_gzip_compress(compressor, bytes.data, bytes.length,
                                                              packed->str, packed->allocated_len));
}

GString *fuzz_utf16(Span utf8)
{
    static const gunichar2 mark = 0xFEFF;
    glong count = 0;
    g_autofree gunichar2 *units =
        g_utf8_to_utf16(utf8.data, (glong)utf8.length, NULL, &count, NULL);
    g_assert_nonnull(units);
    return g_string_append_len(g_string_new_len((const char *)&mark, sizeof mark),
                               (const char *)units, count * (glong)sizeof mark);
}

bool fuzz_is_utf8(Span text)
{
    return text.length == 0 || g_utf8_validate_len(text.data, text.length, NULL);
}

void fuzz_assert_canonical(Span url)
{
    for (size_t i = 0; i < url.length; i++)
        g_assert_true(g_ascii_isgraph(url.data[i]) && url.data[i] != '#');
    g_autoptr(GString) again = g_string_new(NULL);
    g_assert_true(url_parse(url, NULL, NULL, again, &(Url){0}));
    g_autofree char *given = span_dup(url);
    g_assert_cmpstr(given, ==, again->str);
}
