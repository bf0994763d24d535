/* Parameters that carry a token against forged requests. An application puts one in a link exactly
 * when following the link changes something, whatever the link is called. */
#pragma once

#include "base/span.h"

typedef enum {
    TOKEN_NONE,
    TOKEN_POSSIBLE, /* a random value under a name that does not explain it: ?x=9f86d081884c7d65 */
    TOKEN_CERTAIN,  /* ?_wpnonce=1, ?csrf_token=a, ?hash=5d41402a, or a random name */
} TokenKind;

/* Ids, versions and the cursors of pagination, such as ?pageToken=, are no tokens. */
TokenKind token_kind(Span name, Span value);
