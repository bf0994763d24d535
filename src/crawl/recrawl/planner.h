/* Makes the plan of a recrawl, and queues pages as they fall due and as the budget allows. */
#pragma once

#include "crawl/core.h"

/* Every crawl has this state, since a plain resume finishes what a recrawl had queued. */
void planner_init(Crawl *crawl);
void planner_clear(Crawl *crawl);
void planner_flush(Crawl *crawl);

/* When planner_work() has something to do, or USEC_NEVER. */
Usec planner_time(const Crawl *crawl);
void planner_work(Crawl *crawl);

/* Whether the run must go on for its sake. */
bool planner_has_work(const Crawl *crawl);

/* A sitemap says when the page was last modified. */
void planner_hint(Crawl *crawl, UrlId id, const Url *url, Usec modified);
