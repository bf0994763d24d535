/* Makes the plan of a recrawl, and queues pages as they fall due and as the budget allows. */
#pragma once

#include "crawl/recrawl/state.h"

Recrawl *planner_new(Crawl *crawl, unsigned mode);
void planner_free(Recrawl *recrawl);
void planner_flush(Recrawl *recrawl);

/* When planner_work() has something to do, or USEC_NEVER. */
Usec planner_time(const Recrawl *recrawl);
void planner_work(Recrawl *recrawl);

/* A sitemap says when the page was last modified. A bare date of today leaves it open whether the
 * page will change again: the result is then the end of the day, and otherwise 0. */
Usec planner_hint(Recrawl *recrawl, UrlId id, const Url *url, Usec modified);

/* Makes a sitemap due by that time. Unlike a hint, this also works during the first crawl. */
void planner_read_again(Recrawl *recrawl, UrlId sitemap, const Url *url, Usec when);
