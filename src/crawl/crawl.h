/* The crawl core: decides what to fetch, and records what came back. It has no sockets and no
 * clock, so each call is told the time.
 *
 * Every request that it hands out gets exactly one crawl_finish(), and every name exactly one
 * crawl_resolved(). All that happens between two commits is one transaction. */
#pragma once

#include "crawl/setup.h"
#include "store/activity.h"
#include "store/schema.h"
#include "web/exchange.h"

/* Opens the crawl in the database, new or not. Extensions attach between these two calls. Nothing
 * may be sent before the first commit. */
Crawl *crawl_new(const CrawlSetup *setup, Usec now);
void crawl_start(Crawl *crawl);

/* Does not commit. Requests in flight are freed; they are still queued in the database. */
void crawl_free(Crawl *crawl);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crawl, crawl_free)

/* An entry of -i, and one of --known-urls. */
void crawl_add_listed_seed(Crawl *crawl, Usec now, const TypedUrl *seed);
void crawl_add_known_url(Crawl *crawl, Usec now, const TypedUrl *known);
bool crawl_has_seed(Crawl *crawl, const TypedUrl *seed);

/* Whether --max-pages has been reached. */
bool crawl_is_out_of_budget(const Crawl *crawl);

/* NULL if nothing may start yet. The request is valid until it is finished. */
const Request *crawl_next(Crawl *crawl, Usec now);

/* Whether the caller is to answer the request from Settings.folder, and not send it. */
bool crawl_is_on_disk(const Request *request);

/* The request has left, now that its connection is ready. Pacing counts from here. */
void crawl_sent(Crawl *crawl, Usec now, const Request *request);

/* How many bytes of the body are wanted, given the headers. */
size_t crawl_body_limit(const Crawl *crawl, const Request *request, const Response *response);

void crawl_finish(Crawl *crawl, Usec now, const Request *request, const Response *response);

/* A name that crawl_next() found it needs, or NULL. */
const char *crawl_next_name(Crawl *crawl);

/* Whether the name is the host of a seed that was typed on the command line. */
bool crawl_name_was_typed(const Crawl *crawl, const char *name);
void crawl_resolved(Crawl *crawl, Usec now, const char *name, const Resolution *resolution);

/* Does a few milliseconds of background work, which needs no network. */
void crawl_work(Crawl *crawl, Usec now);

/* When crawl_work() or crawl_next() will have something to do. USEC_NEVER if only a response or a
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

/* As of this call. The loop adds what only it knows, and the next commit stores it. */
Activity *crawl_activity(Crawl *crawl);

/* Hosts that only the proxy could resolve in this run, and that were therefore paced by name. */
int64_t crawl_hosts_left_to_proxy(const Crawl *crawl);
