/* The held_response table: responses that wait for the verdict on their host. They are kept whole,
 * so that recording one later costs no second request. */
#pragma once

#include "store/readers/page_render.h"
#include "store/recrawl/outages.h"
#include "web/exchange.h"

void held_add(Db *db, UrlId id, HostId host, const Turn *turn, const Response *response, Usec now);

/* Whether a response of that host has this signature. */
bool held_has_signature(Db *db, HostId host, uint64_t signature);

/* A later visit makes the held response obsolete. */
void held_drop(Db *db, UrlId id);

typedef struct {
    int64_t pages;
    int64_t sitemaps;
    int64_t alike; /* the pages of the largest group with one signature */
    Turn turn;     /* what that group turned into */
} HeldCount;

HeldCount held_count(Db *db, HostId host);

/* Drops the host's responses, and marks their URLs as failing. */
void held_reject(Db *db, HostId host);

typedef struct {
    UrlId id;
    Response response;

    /* Private: what the response points to. */
    GArray *fields;
    GString *bytes;
    RenderFacts render;
    json_t *render_strings;
} HeldResponse;

/* Removes and returns one of the host's responses; NULL if it has none. */
HeldResponse *held_take(Db *db, HostId host);
void held_response_free(HeldResponse *held);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeldResponse, held_response_free)

/* Each host that has any, with the URL of one. */
typedef void HeldHostFn(HostId host, Span url, void *user);
void held_each_host(Db *db, HeldHostFn *each, void *user);
