/* Pages that are served only within a session. One that wants a cookie is left to
 * parts/cookie_gates.h.
 *
 * A site that keeps its sessions in URLs redirects /doc to /doc;jsessionid=1. Since the id is no
 * part of the page's URL, that would look like a loop. So the page is asked for once more as the
 * redirect spelled it, and that response is the page's. Only a WARC keeps the id. */
#pragma once

#include "crawl/pipeline/state.h"

/* Before a response is recorded. True if the URL is queued again instead. */
bool sessions_follow(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response);

/* Gives the job the URL with the session id, if one waits for it. */
bool sessions_apply(Crawl *crawl, Job *job);

/* The URL has had its turn. */
void sessions_forget(Crawl *crawl, UrlId id);
