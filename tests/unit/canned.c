#include "canned.h"

#include <brotli/encode.h>
#include <zlib.h>
#include <zstd.h>

Response *canned_response(Canned *canned, const char *lines)
{
    canned->response = (Response){.status = 200, .fields = canned->fields};
    for (Span rest = span_of(lines); rest.length > 0;) {
        g_assert_cmpuint(canned->response.field_count, <, G_N_ELEMENTS(canned->fields));
        Span line = span_cut(&rest, '\n');
        const Span name = span_cut(&line, ':');
        canned->fields[canned->response.field_count++] = (HeaderField){name, span_trim(line)};
    }
    return &canned->response;
}

Url canned_url(const char *text, GString *buffer)
{
    Url url;
    g_assert_true(url_parse(span_of(text), NULL, NULL, buffer, &url));
    return url;
}

static size_t deflate_into(uint8_t *out, size_t room, const GString *bytes, Packing packing)
{
    static const int window_bits[] = {[PACK_GZIP] = 31, [PACK_ZLIB] = 15, [PACK_DEFLATE] = -15};
    z_stream stream = {.next_in = (Bytef *)bytes->str, .avail_in = (uInt)bytes->len};
    stream.next_out = out;
    stream.avail_out = (uInt)room;
    g_assert_cmpint(deflateInit2(&stream, 6, Z_DEFLATED, window_bits[packing], 8, 0), ==, Z_OK);
    g_assert_cmpint(deflate(&stream, Z_FINISH), ==, Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

GString *canned_pack(GString *bytes, Packing packing)
{
    size_t size = bytes->len + bytes->len / 8 + 1024;
    g_autofree uint8_t *packed = g_malloc(size);
    if (packing == PACK_BROTLI)
        g_assert_true(BrotliEncoderCompress(2, BROTLI_MAX_WINDOW_BITS, BROTLI_MODE_GENERIC,
                                            bytes->len, (uint8_t *)bytes->str, &size, packed));
    else if (packing == PACK_ZSTD)
        size = ZSTD_compress(packed, size, bytes->str, bytes->len, 3);
    else
        size = deflate_into(packed, size, bytes, packing);
    return g_string_append_len(g_string_truncate(bytes, 0), (char *)packed, (gssize)size);
}

GString *canned_soup(GRand *random, const char *pieces, int most)
{
    g_auto(GStrv) choices = g_strsplit(pieces, "|", -1);
    const int choice_count = (int)g_strv_length(choices);
    GString *soup = g_string_new(NULL);
    for (int count = g_rand_int_range(random, 0, most + 1); count > 0; count--)
        g_string_append(soup, choices[g_rand_int_range(random, 0, choice_count)]);
    return soup;
}
