/* A small HTTP server on libevent, with a limit on everything that a client controls. */
#pragma once

#include "base/span.h"
#include "web/address.h"

#include <event2/event.h>

typedef struct Server Server;

/* A request. It stays valid until server_reply(), even if its client has gone. */
typedef struct evhttp_request ServerRequest;

/* Must lead to exactly one server_reply(), at once or later. */
typedef void ServerHandler(ServerRequest *request, void *user);

/* `place` is ADDR:PORT, where ADDR is an IP address or localhost, and port 0 is any free one. */
Server *server_new(struct event_base *base, const char *place, ServerHandler *handler, void *user,
                   GError **error);
void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

/* In place of 32 KiB. A larger body is answered with 413. */
void server_set_body_limit(Server *server, size_t bytes);

/* For a process with many other sockets, such as a crawl: `count` tells how many descriptors are
 * not the server's clients. */
void server_discount_sockets(Server *server, size_t (*count)(void *user), void *user);

/* Where it listens, as ADDR:PORT. */
const char *server_place(const Server *server);
bool server_is_on_loopback(const Server *server);

/* GET or HEAD. */
bool server_request_reads(ServerRequest *request);
const char *server_request_path(ServerRequest *request);

/* NULL if it is absent. */
const char *server_request_header(ServerRequest *request, const char *name);
Span server_request_body(ServerRequest *request);

/* The decoded value of a query parameter, as valid UTF-8; NULL if it is absent. */
char *server_request_parameter(ServerRequest *request, const char *name);

/* Whether the request's Host names this machine: localhost, a loopback address, the address that
 * the client connected to, or one of `names`. This guards against DNS rebinding, where a web page
 * points its own name at 127.0.0.1 and reads the crawl through the user's browser. */
bool server_request_is_ours(ServerRequest *request, const GPtrArray *names);

void server_add_header(ServerRequest *request, const char *name, const char *value);

/* `body` is shared, not copied. */
void server_reply(ServerRequest *request, int status, const char *type, GBytes *body);
