/* Translates between the browser's paused requests (the Fetch domain of DevTools) and ours. */
#pragma once

#include "crawl/render/resource_rules.h"
#include "net/devtools.h"
#include "web/exchange.h"

typedef enum {
    WANTS_NOTHING_NEEDED, /* an image, a font, a beacon, a prefetch, a PUT... */
    WANTS_DOCUMENT,
    WANTS_LEAVE_TO_GET, /* these two are preflights of CORS */
    WANTS_LEAVE_TO_POST,
    WANTS_CODE,
    WANTS_DATA,
} Wish;

/* `paused` is the parameters of a Fetch.requestPaused. */
Wish interception_wish(const json_t *paused);

/* The header lines of it that are sent on. */
char **interception_headers(const json_t *paused);

/* Each of these makes the parameters of a Fetch.fulfillRequest. */
json_t *interception_document(const char *id, const Response *response, const Charset *charset);
json_t *interception_resource(const char *id, const Response *response, bool is_code);
json_t *interception_preflight(const json_t *paused);
