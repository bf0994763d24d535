/* Finds the WebSub hubs that answers name. Headers and pages are looked at in every crawl, since a
 * later recrawl may only ever get a 304. The bodies of feeds are read only with --websub. */
#pragma once

#include "crawl/content.h"

bool discovery_wants_body(const Crawl *crawl, const MimeType *type);

/* Whether the URL must be fetched in full, although it may not have changed. */
bool discovery_needs_body(Crawl *crawl, UrlId id);

/* Queues the feeds that earlier runs fetched without reading them. */
void discovery_queue_unread_feeds(Crawl *crawl);

typedef struct {
    const Job *job;
    const UrlRow *row;
    const Response *response; /* a 2xx */
    const MimeType *type;
    const HtmlPage *page; /* or NULL */
    bool nofollow;
} Discovery;

/* Notes the hub and the topic, and admits the entries of a feed that has a hub. Returns why such a
 * feed was not read to its end, or REASON_NONE. */
Reason discovery_read(Crawl *crawl, const Discovery *discovery);
