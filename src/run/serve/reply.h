/* The answers of `serve`, each with the headers that confine what a browser does with it. */
#pragma once

#include "net/server.h"

#include <jansson.h>

enum {
    STATUS_OK = 200,
    STATUS_BAD_REQUEST = 400,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_BAD_METHOD = 405,
    STATUS_FAILED = 500,
    STATUS_BUSY = 503
};

/* Under this path the answer is a view's data alone. */
#define API_PREFIX "/api"

bool reply_wants_json(ServerRequest *request);

/* The document of that view, or its JSON. */
void reply_view(ServerRequest *request, int status, const char *view, const json_t *data);

void reply_error(ServerRequest *request, int status, const char *message);

/* Plain text, for a client that is to learn nothing else. */
void reply_refusal(ServerRequest *request, int status, const char *message);
