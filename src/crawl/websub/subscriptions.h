/* The WebSub subscriptions of a `recrawl --websub`: when each is requested, renewed and dropped,
 * and when a notice leads to a visit. Only subscriptions_init() may be called without --websub. */
#pragma once

#include "crawl/core.h"

void subscriptions_init(Crawl *crawl);
void subscriptions_free(Subscriptions *subscriptions);

/* Subscribes, unless that has been done. False if there are too many. */
bool subscriptions_add(Crawl *crawl, const char *hub, const char *topic);

/* When subscriptions_work() has something to do, or USEC_NEVER. */
Usec subscriptions_time(const Subscriptions *subscriptions);
void subscriptions_work(Crawl *crawl);
