/* Work on stored rows that can be of any size, and is therefore done in slices between requests.
 * How far it has come is committed with the rest, so a resume carries on. */
#pragma once

#include "crawl/core.h"

/* What a review of all URLs looks for. Stored. */
enum {
    REVIEW_RULES = 1 << 0,    /* the rules have changed: ask them again about what they left out */
    REVIEW_PARKED = 1 << 1,   /* try again what was given up because its server was down */
    REVIEW_FAILURES = 1 << 2, /* --retry-failed */
    REVIEW_RANKS = 1 << 3,    /* the strategy has changed */
};

/* Picks up the last run's chores, and starts a review for `review` unless that is 0. */
void chores_init(Crawl *crawl, unsigned review);
void chores_flush(Crawl *crawl);

/* When crawl_work() has one to do, or USEC_NEVER. */
Usec chores_time(const Crawl *crawl);
