/* HTTP content codings: gzip, deflate and br. */
#pragma once

#include "web/exchange.h"

#define CODING_ACCEPTED "gzip, deflate, br"

/* A body with more codings than this, one upon another, is not read. */
#define CODING_MAX_LAYERS 4

/* The body of `response` with its codings undone, at most `limit` bytes. It is the body itself or
 * lies in `scratch`, and RESPONSE_PADDING readable bytes follow it. `*cut` becomes
 * REASON_TRUNCATED or REASON_CODING if it is only the start of the document, else REASON_NONE.
 * That judges the bytes given: `response->failure` says whether more were due. */
Span coding_decode(const Response *response, size_t limit, GString *scratch, Reason *cut);
