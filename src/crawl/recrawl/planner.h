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

/* A sitemap says when the page was last modified. A bare date of today leaves it open whether the
 * page will change again: the result is then the end of the day, and otherwise 0. */
Usec planner_hint(Crawl *crawl, UrlId id, const Url *url, Usec modified);

/* Makes a sitemap due by that time. Unlike a hint, this also works during the first crawl. */
void planner_read_again(Crawl *crawl, UrlId sitemap, const Url *url, Usec when);
