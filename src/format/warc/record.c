#include "format/warc/record.h"

#include "base/decimal.h"
#include "format/escape.h"
#include "format/warc/head.h"
#include "web/mime.h"

#include <libdeflate.h>
#include <stdio.h>
#include <time.h>

#define PROFILE_NOT_MODIFIED "http://netpreserve.org/warc/1.1/revisits/server-not-modified"
#define PROFILE_IDENTICAL "http://netpreserve.org/warc/1.1/revisits/identical-payload-digest"

enum {
    LEVEL_STORING = 0,
    LEVEL_FAST = 1,
    /* A record is deflated in one call, and a larger one would stall the loop. */
    DEFLATED_BYTES_MAX = 4 * 1024 * 1024,
};

struct WarcEncoder {
    const GPtrArray *secret_lines;
    WarcHasher *hasher;
    struct libdeflate_compressor *storing; /* both NULL without gzip */
    struct libdeflate_compressor *fast;
    GString *record;
    GString *head; /* the block up to its payload */
};

WarcId warc_id_new(void)
{
    g_autofree char *uuid = g_uuid_string_random();
    WarcId id;
    g_snprintf(id.text, sizeof id.text, "<urn:uuid:%s>", uuid);
    return id;
}

static WarcDate warc_date(Usec moment)
{
    WarcDate date = {0};
    const time_t seconds = moment / SECONDS(1);
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    const size_t length = strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%S", &parts);
    g_snprintf(date.text + length, sizeof date.text - length, ".%06dZ", (int)(moment % SECONDS(1)));
    return date;
}

static struct libdeflate_compressor *compressor_new(int level)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor)
        g_error("out of memory for a compressor");
    return compressor;
}

WarcEncoder *warc_encoder_new(bool gzip, const GPtrArray *secret_lines)
{
    WarcEncoder *encoder = g_new(WarcEncoder, 1);
    *encoder = (WarcEncoder){
        .secret_lines = secret_lines,
        .hasher = warc_hasher_new(),
        .storing = gzip ? compressor_new(LEVEL_STORING) : NULL,
        .fast = gzip ? compressor_new(LEVEL_FAST) : NULL,
        .record = g_string_new(NULL),
        .head = g_string_new(NULL),
    };
    return encoder;
}

void warc_encoder_free(WarcEncoder *encoder)
{
    warc_hasher_free(encoder->hasher);
    libdeflate_free_compressor(encoder->storing);
    libdeflate_free_compressor(encoder->fast);
    g_string_free(encoder->record, true);
    g_string_free(encoder->head, true);
    g_free(encoder);
}

WarcDigest warc_encoder_digest(WarcEncoder *encoder, Span body)
{
    return warc_digest(encoder->hasher, body, SPAN(""));
}

/* An absent value leaves the field out. */
static void add_span(GString *record, const char *name, Span value)
{
    if (!value.data)
        return;
    append_span(record, span_of(name));
    append_span(record, SPAN(": "));
    append_span(record, value);
    append_span(record, SPAN("\r\n"));
}

static void add_field(GString *record, const char *name, const char *value)
{
    add_span(record, name, span_of(value));
}

static void begin_record(WarcEncoder *encoder, const char *type, const WarcId *id,
                         const WarcDate *date)
{
    g_string_assign(encoder->record, "WARC/1.1\r\n");
    g_string_truncate(encoder->head, 0);
    add_field(encoder->record, "WARC-Type", type);
    add_field(encoder->record, "WARC-Record-ID", id->text);
    add_field(encoder->record, "WARC-Date", date->text);
}

static void append_member(GString *out, struct libdeflate_compressor *compressor, Span bytes)
{
    const size_t start = out->len;
    const size_t room = libdeflate_gzip_compress_bound(compressor, bytes.length);
    g_string_set_size(out, start + room);
    const size_t length =
        libdeflate_gzip_compress(compressor, bytes.data, bytes.length, out->str + start, room);
    g_assert(length > 0);
    g_string_truncate(out, start + length);
}

/* The block is the encoder's head, then `payload`. */
static void end_record(WarcEncoder *encoder, Span payload, struct libdeflate_compressor *compressor,
                       GString *out)
{
    GString *record = encoder->record;
    const Span head = span_of_string(encoder->head);
    DecimalBuffer buffer;
    add_field(record, "WARC-Block-Digest", warc_digest(encoder->hasher, head, payload).text);
    add_span(record, "Content-Length",
             decimal_of((int64_t)(head.length + payload.length), &buffer));
    append_span(record, SPAN("\r\n"));
    append_span(record, head);
    append_span(record, payload);
    append_span(record, SPAN("\r\n\r\n"));
    if (compressor)
        append_member(out, compressor, span_of_string(record));
    else
        append_span(out, span_of_string(record));
}

void warc_encode_info(WarcEncoder *encoder, const WarcId *id, const WarcId *run, Usec date,
                      GString *out)
{
    const WarcDate text = warc_date(date);
    begin_record(encoder, "warcinfo", id, &text);
    add_field(encoder->record, "Content-Type", "application/warc-fields");
    add_field(encoder->head, "software", "evcrawl/" PACKAGE_VERSION);
    add_field(encoder->head, "format", "WARC File Format 1.1");
    add_field(encoder->head, "evcrawl-run", run->text);
    end_record(encoder, SPAN(""), encoder->storing, out);
}

static void add_exchange_fields(GString *record, const WarcExchange *exchange)
{
    const Capture *capture = exchange->response->capture;
    add_span(record, "WARC-Target-URI", exchange->url->text);
    add_field(record, "WARC-Warcinfo-ID", exchange->warcinfo->text);
    if (capture->has_address)
        add_field(record, "WARC-IP-Address", address_text(&capture->address).text);
    if (capture->is_http2)
        add_field(record, "WARC-Protocol", "h2");
}

static void add_revisit_fields(GString *record, const WarcExchange *exchange)
{
    add_field(record, "WARC-Profile",
              warc_is_confirmation(exchange) ? PROFILE_NOT_MODIFIED : PROFILE_IDENTICAL);
    add_field(record, "WARC-Refers-To", exchange->original->id.text);
    add_span(record, "WARC-Refers-To-Target-URI", exchange->original_url);
    add_field(record, "WARC-Refers-To-Date", exchange->original->date.text);
}

/* NULL if the body is whole. */
static const char *truncation_of(const Response *response)
{
    if (!response->failure)
        return NULL;
    if (response->capture->over_limit)
        return "length";
    return response->failure == REASON_TIMEOUT ? "time" : "disconnect";
}

/* What is not text is nearly always compressed already. */
static bool is_worth_deflating(Span body)
{
    return body.length <= DEFLATED_BYTES_MAX && mime_sniffs_as_text(body);
}

WarcReference warc_encode_response(WarcEncoder *encoder, const WarcExchange *exchange, GString *out)
{
    const Response *response = exchange->response;
    const Span body = exchange->original ? SPAN("") : response->body;
    const WarcReference made = {
        .id = warc_id_new(),
        .date = warc_date(exchange->date),
        .payload = exchange->payload,
    };
    GString *record = encoder->record;
    begin_record(encoder, exchange->original ? "revisit" : "response", &made.id, &made.date);
    add_exchange_fields(record, exchange);
    if (exchange->original)
        add_revisit_fields(record, exchange);
    add_field(record, "WARC-Truncated", truncation_of(response));
    add_field(record, "WARC-Payload-Digest", made.payload.text);
    /* Replay tools take the head of a revisit if it has one, and a 304 would show as empty. */
    if (!warc_is_confirmation(exchange)) {
        add_field(record, "Content-Type", "application/http; msgtype=response");
        warc_head_of_response(encoder->head, response);
    }
    end_record(encoder, body, is_worth_deflating(body) ? encoder->fast : encoder->storing, out);
    return made;
}

void warc_encode_request(WarcEncoder *encoder, const WarcExchange *exchange,
                         const WarcReference *response_record, GString *out)
{
    const WarcId id = warc_id_new();
    begin_record(encoder, "request", &id, &response_record->date);
    add_exchange_fields(encoder->record, exchange);
    add_field(encoder->record, "WARC-Concurrent-To", response_record->id.text);
    add_field(encoder->record, "Content-Type", "application/http; msgtype=request");
    warc_head_of_request(encoder->head, exchange->response->capture->request,
                         encoder->secret_lines);
    end_record(encoder, span_of(exchange->post ? exchange->post : ""), encoder->fast, out);
}
