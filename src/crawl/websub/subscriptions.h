/* The WebSub subscriptions of a `recrawl --websub`: when each is requested, renewed and dropped,
 * and when a notice leads to a visit. */
#pragma once

#include "crawl/websub/state.h"

/* Every callback URL begins with `callback_prefix`, which is borrowed. */
Subscriptions *subscriptions_attach(Crawl *crawl, Recrawl *recrawl, const char *callback_prefix);

/* Subscribes, unless that has been done. False if there are too many. */
bool subscriptions_add(Subscriptions *all, const char *hub, const char *topic);
