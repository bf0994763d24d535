/* HTTP transfers: libcurl on the libevent loop. Moves bytes and decides nothing: it resolves no
 * target, follows no redirect, keeps no cookie and decodes no body. It never starts a thread. */
#pragma once

#include "net/uplink.h"

typedef struct {
    const char *user_agent;
    const char *ca_file;    /* NULL: see trust.h */
    const char *proxy;      /* NULL: what the usual environment variables say; "": none */
    const char *dns_server; /* for the proxy's name; NULL: the system's */
    Usec timeout;           /* for a whole transfer, not counting its waits for the body budget */
    size_t transfers;       /* the most that will run at once */
    size_t descriptors;     /* the most sockets to hold, running and idle together */
    size_t body_budget;     /* bytes for all bodies in flight; transfers wait for it */
    Uplink *uplink;         /* borrowed; NULL if the network is taken to work */
    bool captures;          /* responses come with a Capture */
} FetchOptions;

typedef struct {
    /* The request is leaving for the server, its connection being ready. Called again if a
     * kept connection proves dead and the request is tried on a new one. */
    void (*sent)(const Request *request, void *user);
    /* The final headers are in. Returns how many bytes of the body to keep; 0 declines it. */
    size_t (*body_limit)(const Request *request, const Response *response, void *user);
    /* Called once for each started request, never from within fetcher_start(). The response is
     * valid during the call, which may start other requests. */
    void (*finished)(const Request *request, const Response *response, void *user);
    void *user;
    /* May be NULL. Asked just before `sent`; a refusal ends the transfer as our own fault. */
    bool (*may_send)(const Request *request, void *user);
} FetchCallbacks;

typedef struct Fetcher Fetcher;

/* A bad proxy or CA file is a usage error. */
Fetcher *fetcher_new(struct event_base *base, const FetchOptions *options,
                     const FetchCallbacks *callbacks, GError **error);

/* Abandons the running transfers, without callbacks. */
void fetcher_free(Fetcher *fetcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fetcher, fetcher_free)

/* The request is borrowed until `finished` is called. Any number may be started in one turn of the
 * loop: the fetcher spreads the costly work over turns. */
void fetcher_start(Fetcher *fetcher, const Request *request);

/* Running and idle together. */
size_t fetcher_socket_count(const Fetcher *fetcher);

bool fetcher_has_proxy(const Fetcher *fetcher);

/* Whether a request for `url` would go through a proxy. */
bool fetcher_uses_proxy(const Fetcher *fetcher, const Url *url);
