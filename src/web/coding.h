/* HTTP content codings: gzip, deflate, br and zstd. */
#pragma once

#include "web/exchange.h"

/* An archive keeps bodies as they came, and few of its readers know zstd. */
#define CODING_ACCEPTED_FOR_ARCHIVES "gzip, deflate, br"
#define CODING_ACCEPTED CODING_ACCEPTED_FOR_ARCHIVES ", zstd"

/* A body with more codings than this, one upon another, is not read. */
#define CODING_MAX_LAYERS 4

/* The body of `response`, decompressed, up to `limit` bytes. The result is the body itself or lies
 * in `scratch`, and RESPONSE_PADDING readable bytes follow it.
 *
 * If it is only the start of the document, `*cut` becomes REASON_TRUNCATED or REASON_CODING;
 * otherwise REASON_NONE. That is only about the bytes that arrived: `response->failure` says
 * whether some were missing. */
Span coding_decode(const Response *response, size_t limit, GString *scratch, Reason *cut);
