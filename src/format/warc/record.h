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

/* What a revisit record says of the response record that it stands for. */
typedef struct {
    WarcId id;
    WarcDate date;
    WarcDigest payload;
} WarcReference;

typedef struct {
    const Url *url;
    const Response *response; /* with its capture */
    Usec date;
    const WarcId *warcinfo;
    const WarcReference *unchanged; /* what a 304 has confirmed; otherwise NULL */
} WarcExchange;

typedef struct WarcEncoder WarcEncoder;

/* Borrows `secret_lines`, the "Name: value" lines that no request record may hold. */
WarcEncoder *warc_encoder_new(bool gzip, const GPtrArray *secret_lines);
void warc_encoder_free(WarcEncoder *encoder);

/* Each of the following appends one record to `out`. */

/* Never compressed, even inside its gzip member: both ids can be found in a file's first bytes. */
void warc_encode_info(WarcEncoder *encoder, const WarcId *id, const WarcId *run, Usec date,
                      GString *out);

/* A response record or, with `unchanged`, a revisit record. */
WarcReference warc_encode_answer(WarcEncoder *encoder, const WarcExchange *exchange, GString *out);

void warc_encode_request(WarcEncoder *encoder, const WarcExchange *exchange,
                         const WarcReference *answer, GString *out);
