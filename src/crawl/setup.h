/* What a crawl is started with. */
#pragma once

#include "crawl/settings.h"
#include "web/cookies.h"

typedef struct Crawl Crawl;

typedef struct {
    /* These four are borrowed for the life of the crawl. */
    Db *db;
    const Settings *settings;
    const GPtrArray *typed_seeds; /* of TypedUrl: those on this run's command line */
    CookieJar *cookies;

    bool guesses_sitemaps; /* tries /sitemap.xml for those seeds, if robots.txt names none */
    bool retry_failed;
    bool started_over; /* --fresh has just wiped a crawl, and the times of its last requests */

    /* Whether a request for the URL goes through a proxy. NULL if none does. */
    bool (*is_proxied)(const Url *url, void *user);
    void *user;
} CrawlSetup;
