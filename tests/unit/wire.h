/* A fetcher and a scripted server on one event loop. The server listens on 127.0.0.1, 127.0.0.2 and
 * ::1, and answers each request with the next of the replies it was given. */
#pragma once

#include "net/fetch.h"

typedef enum {
    THEN_KEEP,
    THEN_CLOSE,
    THEN_FLOOD, /* body bytes for ever */
} Then;

typedef struct {
    const char *bytes;
    size_t filler; /* that many bytes of 'x' follow */
    Then then;
} WireReply;

/* A request, and what came of it. */
typedef struct {
    Request request;
    GString *url;
    size_t limit;
    int sent;
    bool finished;
    int status;
    Reason failure;
    bool our_fault;
    char *detail;
    GString *fields; /* "name=value;" for each */
    GString *body;
} Outcome;

typedef struct {
    struct event_base *base;
    FetchOptions options; /* may be changed until the first request */
    Fetcher *fetcher;
    uint16_t port;
    bool has_ipv6;
    GPtrArray *listeners;
    GPtrArray *connections; /* the open ones */
    GQueue replies;
    GPtrArray *requests; /* the heads that the server has read */
    size_t accepted;
    GPtrArray *outcomes;
    size_t unfinished;
} Wire;

Wire *wire_new(void);
void wire_free(Wire *wire);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wire, wire_free)

void wire_reply(Wire *wire, WireReply reply);

/* A request for `target` on `host` and the server's port, at 127.0.0.1. Adjust it, then start it.
 */
Outcome *wire_prepare(Wire *wire, const char *host, const char *target);
void wire_start(Wire *wire, Outcome *outcome);

/* Runs the loop until every started request has finished. */
void wire_finish(Wire *wire);
void wire_run_for(Wire *wire, Usec time);

/* Prepares, starts and finishes a request to site.test that gets `reply`. */
Outcome *wire_fetch(Wire *wire, WireReply reply);
