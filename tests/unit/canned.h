/* Responses and compressed bodies for the tests of src/web. */
#pragma once

#include "web/exchange.h"

typedef struct {
    Response response;
    HeaderField fields[16];
} Canned;

/* `lines` holds "Name: value" fields, one a line, and is borrowed. */
Response *canned_response(Canned *canned, const char *lines);

/* The text lies in `buffer`. */
Url canned_url(const char *text, GString *buffer);

typedef enum {
    PACK_GZIP,
    PACK_ZLIB,
    PACK_DEFLATE,
    PACK_BROTLI,
    PACK_ZSTD,
} Packing;

/* Replaces the content of `bytes` with its compressed form. */
GString *canned_pack(GString *bytes, Packing packing);

/* Up to `most` of the pieces, which '|' separates, drawn at random and joined. */
GString *canned_soup(GRand *random, const char *pieces, int most);
