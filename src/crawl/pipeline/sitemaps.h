/* Sitemaps wait in their host's queue like pages. One that has arrived is read a slice at a time,
 * and stays queued until its last entry is in, so that a kill loses none. */
#pragma once

#include "crawl/pipeline/state.h"

/* A sitemap that the robots.txt of `origin` names; or, with no origin and no base, the user. 0 if
 * it is no URL of a sitemap. */
UrlId sitemaps_admit(Crawl *crawl, Span reference, const Url *base, const char *origin);

/* The origin's robots.txt now names only these sitemaps, an array of UrlId. */
void sitemaps_drop_unnamed(Crawl *crawl, const char *origin, const GArray *named);

/* Tries /sitemap.xml of an origin such as "https://example.org". See URL_GUESSED. */
void sitemaps_guess(Crawl *crawl, const char *origin);

/* Takes the job, and the hold on its URL. */
void sitemaps_read(Crawl *crawl, Job *job, const Response *response);

/* The same for a 404 or a redirect that was held back, and whose URL has left the queue. */
void sitemaps_record_late(Crawl *crawl, Job *job, const Response *response);

/* Has those that arrive read as background work. */
void sitemaps_attach(Crawl *crawl);
