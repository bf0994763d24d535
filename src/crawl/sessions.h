/* A site that keeps its sessions in URLs sends each visitor on to the same page with a session id.
 * Since the id is no part of the page's URL, that would look like a loop. So the page is asked for
 * once more as the redirect spelled it, and the answer is the page's. Only a WARC keeps the id. */
#pragma once

#include "crawl/core.h"

/* Before a redirect is recorded. True if it led to the job's own page, which is queued again. */
bool sessions_follow(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response);

/* Gives the job the URL with the session id, if one waits for it. */
bool sessions_apply(Crawl *crawl, Job *job);

/* The URL has had its turn. */
void sessions_forget(Crawl *crawl, UrlId id);
