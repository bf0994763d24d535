/* The state that subscriptions.c, calls.c and callbacks.c share. It lives in memory alone: each run
 * subscribes anew, with new tokens and secrets. */
#pragma once

#include "crawl/pipeline/state.h"
#include "crawl/recrawl/recrawl.h"

typedef struct Subscription Subscription;

/* 128 random bits, in hex. */
typedef struct {
    char text[33];
} Nonce;

/* A host with hubs on it. It gets one call at a time. */
typedef struct {
    char *name;
    unsigned subscription_count;
    GQueue waiting; /* Subscriptions */
    HeapNode timer; /* while some are waiting and none is called */
    bool busy;
    Usec rests_until;
    unsigned failures;
    bool has_warned;
    bool has_verified;
} HubHost;

struct Subscription {
    char *hub;
    char *topic;
    HubHost *host;
    Nonce token; /* the last part of its callback URL */
    Nonce secret;

    HeapNode call_timer; /* outside while it is `calling` */
    bool calling;        /* it waits at its host, or its request is under way */
    bool denied;
    bool was_verified;
    bool is_leaving; /* its latest call is to unsubscribe */
    unsigned unverified_calls;
    Usec renew_at; /* 0 unless it has been verified since its latest call */

    HeapNode visit_timer; /* while a notice has not been acted on */
    Usec visits_paid_until;
};

/* NULL for a hub that is reached by http, to which the recommendation has none sent. The callback
 * URL, which cannot be guessed, is then all that vouches for a notice. */
static inline const char *subscription_secret(const Subscription *subscription)
{
    return g_str_has_prefix(subscription->hub, "https:") ? subscription->secret.text : NULL;
}

typedef struct Subscriptions {
    Crawl *crawl;
    Recrawl *recrawl;
    const char *callback_prefix;
    GHashTable *by_token; /* owns them */
    GHashTable *by_topic; /* a set, by hub and topic */
    GHashTable *hosts;
    Heap calls;
    Heap visits;
    Heap ready_hosts;
    bool has_overflowed;
} Subscriptions;
