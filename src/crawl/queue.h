/* One host's queue. It lies in the url table; memory has the ids at its head, and the URLs that are
 * held: in flight, or waiting to be tried again. A held URL is still queued on disk, so that after
 * a kill it is simply fetched again. */
#pragma once

#include "crawl/core.h"

/* The URL to try next. If there is none, `*later` is when a retry falls due, or USEC_NEVER. */
UrlId queue_peek(Crawl *crawl, Site *site, Usec *later);

/* Removes the URL that queue_peek() gave, and holds it. */
void queue_take(Crawl *crawl, Site *site, UrlId id);

bool queue_holds(const Crawl *crawl, UrlId id);

/* Puts a waiting URL of this host first, unless it is held. */
void queue_prefer(Crawl *crawl, Site *site, UrlId id);

/* Each URL taken comes back by one of these two. */
void queue_release(Crawl *crawl, Site *site, UrlId id);
void queue_retry(Site *site, UrlId id, Usec when);

void queue_drop_head(SiteQueue *queue);
void queue_clear(SiteQueue *queue);
