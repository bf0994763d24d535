/* Finds the WebSub hubs that responses name. Headers and pages are looked at in every crawl, since
 * a later recrawl may only ever get a 304. Feeds are fetched and read only with --websub, and the
 * entries of one that has a hub are admitted. */
#pragma once

#include "crawl/websub/state.h"

/* `subscriptions` is NULL without --websub. */
void discovery_attach(Crawl *crawl, Subscriptions *subscriptions);
