/* The crawl core: decides what to fetch and records what came back. No sockets, no clock.
 * Every request handed out is answered by exactly one crawl_finish(), and every name by exactly one
 * crawl_resolved(). All that happens between two commits is one transaction. */
#pragma once

#include "crawl/settings.h"
#include "store/activity.h"
#include "store/schema.h"
#include "web/cookies.h"
#include "web/exchange.h"

typedef struct Crawl Crawl;

/* What `recrawl` adds to a resume. */
enum {
    RECRAWL_DUE = 1 << 0,             /* visit again what is due */
    RECRAWL_ALL = 1 << 1,             /* and, first, everything */
    RECRAWL_FOREVER = 1 << 2,         /* and what falls due later; the crawl is never done */
    RECRAWL_ACCEPTS_OUTAGES = 1 << 3, /* hold back no response as part of an outage */
};

typedef struct {
    /* Borrowed for the life of the crawl, like the next three. */
    Db *db;
    const Settings *settings;
    const GPtrArray *typed_seeds; /* of TypedUrl: those on this run's command line */
    CookieJar *cookies;
    bool guesses_sitemaps; /* tries /sitemap.xml for typed seeds whose robots.txt names none */

    unsigned recrawl;
    const char *websub; /* what each callback URL begins with; NULL for no subscriptions */
    bool retry_failed;
    bool started_over; /* an earlier crawl has just been wiped, and with it its pacing */

    /* Whether a request for the URL goes through a proxy. NULL if none does. */
    bool (*is_proxied)(const Url *url, void *user);
    void *user;
} CrawlSetup;

/* Begins or resumes the crawl in the database. Nothing may be sent before the first commit. */
Crawl *crawl_new(const CrawlSetup *setup, Usec now);

/* Does not commit. Requests in flight are freed; they are still queued in the database. */
void crawl_free(Crawl *crawl);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crawl, crawl_free)

/* An entry of -i, and one of --known-urls. */
void crawl_add_listed_seed(Crawl *crawl, Usec now, const TypedUrl *seed);
void crawl_add_known_url(Crawl *crawl, Usec now, const TypedUrl *known);
bool crawl_has_seed(Crawl *crawl, const TypedUrl *seed);

/* Has a known URL visited next at its host, outside the budget. False if it is unknown or skipped.
 */
bool crawl_make_due(Crawl *crawl, Usec now, const Url *url);

/* Whether --max-pages has been reached. */
bool crawl_is_out_of_budget(const Crawl *crawl);

/* NULL if nothing may start yet. The request is valid until it is finished. */
const Request *crawl_next(Crawl *crawl, Usec now);

/* The request has left, now that its connection is ready. Pacing counts from here. */
void crawl_sent(Crawl *crawl, Usec now, const Request *request);

/* How many bytes of the body are wanted, given the headers. */
size_t crawl_body_limit(const Crawl *crawl, const Request *request, const Response *response);

/* Whether only the status is wanted: for --check, or from a WebSub hub. */
bool crawl_is_probe(const Request *request);

/* The row of the URL that is asked for; 0 if it has none, like a robots.txt. */
UrlId crawl_url_id(const Request *request);

void crawl_finish(Crawl *crawl, Usec now, const Request *request, const Response *response);

/* A name that crawl_next() found it needs, or NULL. */
const char *crawl_next_name(Crawl *crawl);

/* Whether the name is the host of a seed that was typed on the command line. */
bool crawl_name_was_typed(Crawl *crawl, const char *name);

void crawl_resolved(Crawl *crawl, Usec now, const char *name, const Resolution *resolution);

/* Does a few milliseconds of the work that needs no network. */
void crawl_work(Crawl *crawl, Usec now);

/* When crawl_work() or crawl_next() will have something to do. USEC_NEVER if only an answer or a
 * new URL can create work. */
Usec crawl_wake_time(const Crawl *crawl);

/* For a run that is about to end: crawl_work() no longer puts off correcting depths. False once
 * all are exact. */
bool crawl_hurry_depths(Crawl *crawl);

/* Nothing is left but what waits on hosts that are set aside. */
bool crawl_is_done(const Crawl *crawl);

/* USEC_NEVER while there is nothing to save. */
Usec crawl_commit_time(const Crawl *crawl);
bool crawl_commit(Crawl *crawl, Usec now, GError **error);

/* The last commit of a run. */
bool crawl_stop(Crawl *crawl, Usec now, GError **error);

/* The loop adds what only it knows; the next commit stores it. */
Activity *crawl_activity(Crawl *crawl);

/* Hosts that only the proxy could resolve in this run, and that were therefore paced by name. */
int64_t crawl_hosts_left_to_proxy(const Crawl *crawl);
