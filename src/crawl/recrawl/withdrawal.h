/* Takes out of the crawl what a fresh crawl would not hold. A URL that nothing leads to keeps only
 * its row, skipped as "unlinked", for its history of changes; the views leave it out. */
#pragma once

#include "crawl/recrawl/reach.h"
#include "crawl/recrawl/state.h"

/* Drops the URL's outcome, and skips it for that reason. The caller owes seen_set_reset(). */
void withdrawal_apply(Recrawl *recrawl, UrlId id, Reason reason);

/* What a pass of reach.h does to this crawl. */
ReachActions withdrawal_actions(Recrawl *recrawl);

/* Until when the last sweep has been put off; 0 if it was not. */
Usec withdrawal_put_off_until(Db *db);
