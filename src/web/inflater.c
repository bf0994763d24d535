#include "web/inflater.h"

#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

#define INPUT_PER_READ ((size_t)64 * 1024)

/* Added to zlib's window bits, this selects the gzip wrapper. */
#define GZIP_WRAPPER 16

/* No deflate stream grows by more. */
#define GREATEST_RATIO 1032

struct Inflater {
    struct libdeflate_decompressor *whole;
    z_stream stream;
    Span unread;
    bool gzip;
};

Inflater *inflater_new(void)
{
    Inflater *inflater = g_new0(Inflater, 1);
    inflater->whole = libdeflate_alloc_decompressor();
    if (!inflater->whole || inflateInit(&inflater->stream) != Z_OK)
        g_error("out of memory for zlib");
    return inflater;
}

void inflater_free(Inflater *inflater)
{
    if (!inflater)
        return;
    libdeflate_free_decompressor(inflater->whole);
    inflateEnd(&inflater->stream);
    g_free(inflater);
}

bool inflater_is_gzip(Span bytes)
{
    return span_has_prefix(bytes, SPAN("\x1f\x8b"));
}

/* RFC 1950, 2.2: the method, a window of at most 32 KiB, and a check on both bytes. */
bool inflater_is_zlib(Span bytes)
{
    if (bytes.length < 2)
        return false;
    const unsigned method = (unsigned char)bytes.data[0];
    const unsigned flags = (unsigned char)bytes.data[1];
    return (method & 0x8fU) == Z_DEFLATED && (method << 8 | flags) % 31 == 0;
}

/* A gzip member ends with the length of its content (RFC 1952, 2.3.1). */
bool inflater_read_whole(Inflater *inflater, Span input, size_t limit, GString *output)
{
    uint32_t stated = 0;
    if (!inflater_is_gzip(input) || input.length < sizeof stated)
        return false;
    memcpy(&stated, input.data + input.length - sizeof stated, sizeof stated);
    const size_t length = GUINT32_FROM_LE(stated);
    if (length > limit || length / GREATEST_RATIO > input.length)
        return false;

    const size_t start = output->len;
    g_string_set_size(output, start + length);
    size_t consumed = 0;
    const bool whole = libdeflate_gzip_decompress_ex(inflater->whole, input.data, input.length,
                                                     output->str + start, length, &consumed,
                                                     NULL) == LIBDEFLATE_SUCCESS &&
                       consumed == input.length;
    if (!whole)
        g_string_truncate(output, start);
    return whole;
}

void inflater_start(Inflater *inflater, Span input)
{
    inflater->unread = input;
    inflater->gzip = inflater_is_gzip(input);
    int window_bits = inflater_is_zlib(input) ? MAX_WBITS : -MAX_WBITS;
    if (inflater->gzip)
        window_bits = MAX_WBITS + GZIP_WRAPPER;
    inflateReset2(&inflater->stream, window_bits);
}

static StreamState after_member(Inflater *inflater)
{
    if (inflater->gzip && inflater_is_gzip(inflater->unread)) {
        inflateReset(&inflater->stream);
        return STREAM_OPEN;
    }
    return inflater->unread.length == 0 ? STREAM_ENDED : STREAM_SURPLUS;
}

StreamState inflater_read(Inflater *inflater, GString *output, size_t room)
{
    z_stream *stream = &inflater->stream;
    const size_t offered = MIN(inflater->unread.length, INPUT_PER_READ);
    const size_t start = output->len;
    g_string_set_size(output, start + room);
    stream->next_in = (const Bytef *)inflater->unread.data;
    stream->avail_in = (uInt)offered;
    stream->next_out = (Bytef *)output->str + start;
    stream->avail_out = (uInt)room;
    const int result = inflate(stream, Z_NO_FLUSH);
    g_string_truncate(output, start + room - stream->avail_out);
    inflater->unread =
        span_slice(inflater->unread, offered - stream->avail_in, inflater->unread.length);
    switch (result) {
    case Z_OK:
        return STREAM_OPEN;
    case Z_STREAM_END:
        return after_member(inflater);
    case Z_BUF_ERROR:
        return STREAM_SHORT;
    default:
        return STREAM_DAMAGED;
    }
}
