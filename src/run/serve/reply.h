/* The answers of `serve`, each with the headers that confine what a browser does with it. */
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

/* Under this path the answer is a view's data alone. */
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

/* Plain text, for a client that is to learn nothing else. */
void reply_refusal(ServerRequest *request, int status, const char *message);
