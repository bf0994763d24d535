/* Content-Encoding is only a hint: servers send "gzip" with plain text, "deflate" with gzip, and
 * even "utf-8". No layer may grow past the limit, so a bomb costs no more than a page of that
 * size. */
#include "web/coding.h"

#include "web/inflater.h"
#include "web/mime.h"

#include <brotli/decode.h>
#include <zstd.h>

#define OUTPUT_STEP ((size_t)256 * 1024)

/* Brotli withholds its output until it runs out of input, and loses it on meeting damage. */
#define BROTLI_INPUT_STEP ((size_t)16 * 1024)

/* RFC 9659: in HTTP a zstd frame may ask for a window of at most 8 MiB. */
#define ZSTD_WINDOW_LOG 23

typedef enum {
    CODING_NONE,
    CODING_GZIP,
    CODING_DEFLATE,
    CODING_BROTLI,
    CODING_ZSTD,
    CODING_UNSUPPORTED,
} Coding;

typedef struct {
    Coding layers[CODING_MAX_LAYERS]; /* in the order they were applied */
    size_t count;
} Codings;

static Coding coding_named(Span name)
{
    static const struct {
        const char *name;
        Coding coding;
    } known[] = {
        {"gzip", CODING_GZIP},
        {"br", CODING_BROTLI},
        {"deflate", CODING_DEFLATE},
        {"x-gzip", CODING_GZIP},
        {"x-deflate", CODING_DEFLATE},
        {"zstd", CODING_ZSTD},
        {"compress", CODING_UNSUPPORTED},
        {"x-compress", CODING_UNSUPPORTED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (span_equal_nocase(name, span_of(known[i].name)))
            return known[i].coding;
    return CODING_NONE;
}

/* False if there are too many. */
static bool list_codings(const Response *response, Codings *codings)
{
    size_t next = 0;
    for (Span list; (list = response_next_field(response, SPAN("Content-Encoding"), &next)).data;) {
        while (list.data) {
            const Coding coding = coding_named(span_trim(span_cut(&list, ',')));
            if (coding == CODING_NONE)
                continue;
            if (codings->count == CODING_MAX_LAYERS)
                return false;
            codings->layers[codings->count++] = coding;
        }
    }
    return true;
}

/* One byte past the limit tells a document of just that size from a longer one. */
static size_t room_left(const GString *output, size_t limit)
{
    return MIN(limit - output->len, OUTPUT_STEP - 1) + 1;
}

static StreamState undo_deflate(Span input, size_t limit, GString *output)
{
    /* Kept for the life of the one thread, to spare every page the allocation of a window. */
    static Inflater *inflater;
    if (!inflater)
        inflater = inflater_new();
    if (inflater_read_whole(inflater, input, limit, output))
        return STREAM_ENDED;
    inflater_start(inflater, input);
    StreamState state = STREAM_OPEN;
    while (state == STREAM_OPEN && output->len <= limit)
        state = inflater_read(inflater, output, room_left(output, limit));
    return state;
}

static StreamState read_brotli(BrotliDecoderState *decoder, Span *input, GString *output,
                               size_t room)
{
    const size_t start = output->len;
    g_string_set_size(output, start + room);
    const size_t offered = MIN(input->length, BROTLI_INPUT_STEP);
    size_t input_left = offered;
    size_t output_left = room;
    const uint8_t *from = (const uint8_t *)input->data;
    uint8_t *to = (uint8_t *)output->str + start;
    const BrotliDecoderResult result =
        BrotliDecoderDecompressStream(decoder, &input_left, &from, &output_left, &to, NULL);
    g_string_truncate(output, start + room - output_left);
    *input = span_slice(*input, offered - input_left, input->length);
    if (result == BROTLI_DECODER_RESULT_ERROR)
        return STREAM_DAMAGED;
    if (result == BROTLI_DECODER_RESULT_SUCCESS)
        return input->length == 0 ? STREAM_ENDED : STREAM_SURPLUS;
    return input->length > 0 || output_left == 0 ? STREAM_OPEN : STREAM_SHORT;
}

/* The decoder's window is at most 16 MiB: it refuses the large-window variant unless asked. */
static StreamState undo_brotli(Span input, size_t limit, GString *output)
{
    BrotliDecoderState *decoder = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    if (!decoder)
        g_error("out of memory for brotli");
    StreamState state = STREAM_OPEN;
    while (state == STREAM_OPEN && output->len <= limit)
        state = read_brotli(decoder, &input, output, room_left(output, limit));
    BrotliDecoderDestroyInstance(decoder);
    return state;
}

/* Frames may follow one another, and some hold no content (RFC 8878, 3.1). */
static bool is_zstd(Span bytes)
{
    const bool skippable = bytes.length >= 4 && (bytes.data[0] & 0xf0) == 0x50 &&
                           span_has_prefix(span_slice(bytes, 1, 4), SPAN("\x2a\x4d\x18"));
    return skippable || span_has_prefix(bytes, SPAN("\x28\xb5\x2f\xfd"));
}

static StreamState read_zstd(ZSTD_DCtx *decoder, Span *input, GString *output, size_t room)
{
    const size_t start = output->len;
    g_string_set_size(output, start + room);
    ZSTD_inBuffer from = {input->data, input->length, 0};
    ZSTD_outBuffer to = {output->str + start, room, 0};
    const size_t result = ZSTD_decompressStream(decoder, &to, &from);
    g_string_truncate(output, start + to.pos);
    *input = span_slice(*input, from.pos, input->length);
    if (ZSTD_isError(result))
        return STREAM_DAMAGED;
    if (result == 0 && !is_zstd(*input))
        return input->length == 0 ? STREAM_ENDED : STREAM_SURPLUS;
    return input->length > 0 || to.pos == room ? STREAM_OPEN : STREAM_SHORT;
}

static StreamState undo_zstd(Span input, size_t limit, GString *output)
{
    /* One decoder serves the whole process, which spares each body its allocations. */
    static ZSTD_DCtx *decoder;
    if (!decoder)
        decoder = ZSTD_createDCtx();
    if (!decoder)
        g_error("out of memory for zstd");
    ZSTD_DCtx_reset(decoder, ZSTD_reset_session_only);
    ZSTD_DCtx_setParameter(decoder, ZSTD_d_windowLogMax, ZSTD_WINDOW_LOG);
    StreamState state = STREAM_OPEN;
    while (state == STREAM_OPEN && output->len <= limit)
        state = read_zstd(decoder, &input, output, room_left(output, limit));
    return state;
}

static Reason reason_for(StreamState state)
{
    if (state == STREAM_ENDED || state == STREAM_SURPLUS)
        return REASON_NONE;
    return state == STREAM_DAMAGED ? REASON_CODING : REASON_TRUNCATED;
}

/* False if `input` turns out not to be compressed. Brotli and raw deflate have no signature, so
 * that shows only when the input is text and fails to decode. */
static bool undo_layer(Coding coding, Span input, size_t limit, GString *output, Reason *cut)
{
    const bool gzip = inflater_is_gzip(input);
    if (input.length == 0 || (coding == CODING_GZIP && !gzip && !inflater_is_zlib(input)))
        return false;
    g_string_truncate(output, 0);
    StreamState state = STREAM_DAMAGED;
    if (gzip || coding == CODING_GZIP || coding == CODING_DEFLATE)
        state = undo_deflate(input, limit, output);
    else if (coding == CODING_BROTLI)
        state = undo_brotli(input, limit, output);
    else if (coding == CODING_ZSTD && is_zstd(input))
        state = undo_zstd(input, limit, output);
    if (state != STREAM_ENDED && !gzip && mime_sniffs_as_text(input))
        return false;
    if (*cut == REASON_NONE)
        *cut = reason_for(state);
    return true;
}

static Span pad(GString *text)
{
    static const char zeros[RESPONSE_PADDING];
    const size_t length = text->len;
    g_string_append_len(text, zeros, sizeof zeros);
    return span_of_string(g_string_truncate(text, length));
}

static Span undo_layers(const Codings *codings, Span body, size_t limit, GString *scratch,
                        Reason *cut)
{
    g_autoptr(GString) between = NULL;
    for (size_t i = codings->count; i-- > 0;) {
        if (body.data == scratch->str) {
            between = between ? g_string_truncate(between, 0) : g_string_new(NULL);
            body = span_of_string(g_string_append_len(between, body.data, (gssize)body.length));
        }
        if (undo_layer(codings->layers[i], body, limit, scratch, cut))
            body = pad(scratch);
    }
    if (!between || body.data != between->str)
        return body;
    g_string_truncate(scratch, 0);
    return pad(g_string_append_len(scratch, body.data, (gssize)body.length));
}

Span coding_decode(const Response *response, size_t limit, GString *scratch, Reason *cut)
{
    Codings codings = {0};
    if (!list_codings(response, &codings)) {
        *cut = REASON_CODING;
        return pad(g_string_truncate(scratch, 0));
    }
    *cut = REASON_NONE;
    Span body = response->body;
    if (codings.count > 0)
        body = undo_layers(&codings, body, limit, scratch, cut);
    if (body.length > limit) {
        body.length = limit;
        *cut = REASON_TRUNCATED;
    }
    return body;
}
