/* The URLs that wait to be fetched, as one queue for each host. The queues lie in the url table.
 * Memory has only the ids at the head of each, and the URLs that are held: in flight, or waiting to
 * be tried again. A held URL is still queued on disk, so after a kill it is simply fetched again.
 */
#pragma once

#include "base/clock.h"
#include "frontier/strategy.h"
#include "store/urls.h"

/* The part of one host's queue that is in memory. Only frontier.c changes it, but for `length`. */
typedef struct {
    HostId host;
    int64_t length; /* of the whole queue, held URLs included */
    unsigned held;
    GArray *head;
    guint next;             /* in `head` */
    bool head_is_postponed; /* its last URL is, so a new URL would belong before that */
    UrlId preferred;        /* goes before the head; 0 for none */
    GQueue retries;
} HostQueue;

typedef struct Frontier Frontier;

Frontier *frontier_new(UrlTable *urls, Strategy strategy);
void frontier_free(Frontier *frontier);

typedef struct {
    UrlId id;        /* 0 if no URL is ready */
    Usec next_retry; /* USEC_NEVER if none waits */
} NextUrl;

/* A retry that is due goes first, unless the host `is_failing`: only a URL that has not been tried
 * can then tell whether the host is at fault or the URL. */
NextUrl frontier_peek(Frontier *frontier, HostQueue *queue, bool is_failing, Usec now);

/* Removes the URL that frontier_peek() gave, and holds it. */
void frontier_take(Frontier *frontier, HostQueue *queue, UrlId id);
bool frontier_holds(const Frontier *frontier, UrlId id);

/* Each URL that was taken comes back by one of these two. */
void frontier_release(Frontier *frontier, HostQueue *queue, UrlId id);
void frontier_retry(HostQueue *queue, UrlId id, Usec when);

/* Puts a waiting URL of this host first, unless it is held. */
void frontier_prefer(Frontier *frontier, HostQueue *queue, UrlId id);

/* Has the head read again from the table. */
void frontier_drop_head(HostQueue *queue);
void frontier_clear_queue(HostQueue *queue);
