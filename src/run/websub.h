/* The HTTP end of WebSub: takes the hubs' requests, and hands them to the crawl. */
#pragma once

#include "crawl/websub/callbacks.h"
#include "net/fetch.h"

typedef struct Websub Websub;

/* `url` is where hubs can reach `place`, which is ADDR:PORT. A bad one of either is a usage error.
 * Borrows `fetcher`. */
Websub *websub_new(struct event_base *base, const Fetcher *fetcher, const char *url,
                   const char *place, GError **error);
void websub_free(Websub *websub);

/* For FeatureSetup.websub. */
const char *websub_callback_prefix(const Websub *websub);

/* Before the loop first turns. */
void websub_begin(Websub *websub, Subscriptions *subscriptions);
