/* HTTP content codings: gzip, deflate and br. */
#pragma once

#include "web/exchange.h"

#define CODING_ACCEPTED "gzip, deflate, br"

/* A body with more codings than this, one upon another, is not read. */
#define CODING_MAX_LAYERS 4

/* The body of `response`, decompressed, up to `limit` bytes. The result is the body itself or lies
 * in `scratch`, and RESPONSE_PADDING readable bytes follow it.
 *
 * If it is only the start of the document, `*cut` becomes REASON_TRUNCATED or REASON_CODING;
 * otherwise REASON_NONE. That is only about the bytes that arrived: `response->failure` says
 * whether some were missing. */
Span coding_decode(const Response *response, size_t limit, GString *scratch, Reason *cut);
