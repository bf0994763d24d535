/* Differences between two visits that come from the request, and not from a change to the site. The
 * new response is stored all the same, but no change is reported. */
#pragma once

#include "store/responses.h"
#include "web/exchange.h"

/* `after` is what `response` was stored as. */
bool noise_explains(const StoredOutline *before, const StoredOutline *after,
                    const Response *response);
