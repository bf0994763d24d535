/* The messages of WebSub (W3C Recommendation, 2018), as a subscriber sees them. */
#pragma once

#include "base/clock.h"
#include "base/span.h"

typedef struct {
    const char *callback;
    const char *topic;
    const char *secret; /* may be NULL */
    Usec lease;         /* 0 to unsubscribe */
} WebsubRequest;

/* The body of a subscription request, form-encoded. */
char *websub_form(const WebsubRequest *request);

/* Whether `signature`, the value of X-Hub-Signature or NULL, shows that its sender knows `secret`
 * and sent `body`. */
bool websub_is_signed(const char *signature, const char *secret, Span body);
