/* What hubs say to a crawl that subscribes. `token` is the last part of the path that
 * they asked for. Each function is false if no subscription of ours is meant. */
#pragma once

#include "base/clock.h"
#include "base/span.h"

typedef struct Subscriptions Subscriptions;

/* True if the subscription is wanted, and the challenge is to be echoed. */
bool callbacks_verify(Subscriptions *all, Usec now, const char *token, const char *topic,
                      Usec lease);

/* The same for the end of a subscription. */
bool callbacks_verify_leaving(const Subscriptions *all, const char *token, const char *topic);

/* `reason` may be NULL. */
bool callbacks_deny(Subscriptions *all, const char *token, const char *topic, const char *reason);

/* The topic falls due, unless the hub has a secret and `signature` is wrong or NULL. The body is
 * only checked. */
bool callbacks_notify(Subscriptions *all, Usec now, const char *token, const char *signature,
                      Span body);
