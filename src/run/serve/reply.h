/* The responses of `serve`. Each has the security headers that limit what a browser may do with
 * it. */
#pragma once

#include "net/server.h"

#include <jansson.h>

enum {
    STATUS_OK = 200,
    STATUS_ACCEPTED = 202,
    STATUS_BAD_REQUEST = 400,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_BAD_METHOD = 405,
    STATUS_TOO_MANY = 429,
    STATUS_FAILED = 500,
    STATUS_BUSY = 503
};

/* Under this path a view is sent as JSON data, without its HTML. */
#define API_PREFIX "/api"

bool reply_wants_json(ServerRequest *request);

typedef struct {
    int status;
    GBytes *body; /* a document, or its data alone */
} Reply;

Reply reply_of_view(int status, const char *view, const json_t *data, bool as_json);
Reply reply_of_error(int status, const char *message, bool as_json);

void reply_clear(Reply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reply, reply_clear)

void reply_send(ServerRequest *request, const Reply *reply);

/* Makes an error's reply, and sends it. */
void reply_error(ServerRequest *request, int status, const char *message);

/* A plain-text error, for a client that must learn nothing about the crawl. */
void reply_refusal(ServerRequest *request, int status, const char *message);
