/* Subscription requests. Each is an auxiliary request at the hub's host, so it obeys that host's
 * pace and the rule on private addresses like any other request. */
#pragma once

#include "crawl/websub/state.h"

/* Counts one more subscription at the host of that URL, until calls_leave_host(). */
HubHost *calls_host_of(Subscriptions *all, const char *hub);
void calls_leave_host(Subscriptions *all, HubHost *host);
void calls_host_free(gpointer host);

/* Puts it in line at its host. */
void calls_queue(Subscriptions *all, Subscription *subscription);

/* Sends the first in line. */
void calls_start(Subscriptions *all, HubHost *host);
