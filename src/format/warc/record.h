/* WARC 1.1 records (ISO 28500:2017), as bytes. */
#pragma once

#include "format/warc/digest.h"
#include "web/exchange.h"

typedef struct {
    char text[sizeof "<urn:uuid:00000000-0000-0000-0000-000000000000>"];
} WarcId;

WarcId warc_id_new(void);

typedef struct {
    char text[sizeof "2027-01-02T09:30:00.000000Z"];
} WarcDate;

/* What a revisit record needs to refer to an earlier response record. */
typedef struct {
    WarcId id;
    WarcDate date;
    WarcDigest payload;
} WarcReference;

typedef struct {
    const Url *url;
    const char *post;         /* the body of the request, or NULL */
    const Response *response; /* with its capture */
    Usec date;
    const WarcId *warcinfo;
    WarcDigest payload; /* of the body, or of the one that a 304 confirms */

    /* The earlier record that holds that body, and its URL. NULL if there is none. */
    const WarcReference *original;
    Span original_url;
} WarcExchange;

/* Whether it is a 304 that confirms an earlier record. */
static inline bool warc_is_confirmation(const WarcExchange *exchange)
{
    return exchange->original && exchange->response->status == 304;
}

typedef struct WarcEncoder WarcEncoder;

/* Borrows `secret_lines`, the "Name: value" lines that no request record may hold. */
WarcEncoder *warc_encoder_new(bool gzip, const GPtrArray *secret_lines);
void warc_encoder_free(WarcEncoder *encoder);

WarcDigest warc_encoder_digest(WarcEncoder *encoder, Span body);

/* Each of the following appends one record to `out`. */

/* A warcinfo record. It is stored uncompressed inside its gzip member, so that both ids can be
 * found by searching the file's first bytes. */
void warc_encode_info(WarcEncoder *encoder, const WarcId *id, const WarcId *run, Usec date,
                      GString *out);

/* A response record or, with an `original`, a revisit record. */
WarcReference warc_encode_response(WarcEncoder *encoder, const WarcExchange *exchange,
                                   GString *out);

void warc_encode_request(WarcEncoder *encoder, const WarcExchange *exchange,
                         const WarcReference *response_record, GString *out);
