/* Goes through all stored URLs at the start of a run, as after a change of settings. That is
 * background work, done in slices. How far it has come is committed, so a resume carries on. */
#pragma once

#include "crawl/pipeline/state.h"

/* What a review looks for. These numbers are stored. */
enum {
    REVIEW_RULES = 1 << 0,    /* the rules have changed: ask them again about what they left out */
    REVIEW_PARKED = 1 << 1,   /* try again what was given up because its server was down */
    REVIEW_FAILURES = 1 << 2, /* --retry-failed */
    REVIEW_RANKS = 1 << 3,    /* the strategy has changed */
};

/* Takes up the last run's review, and starts it over if there are new `aims`. */
void review_attach(Crawl *crawl, unsigned aims);
