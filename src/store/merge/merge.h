/* Merges databases. This part only joins their rows. crawl/merged.h then recomputes what follows
 * from them: depths, and which URLs are queued or skipped. */
#pragma once

#include "store/db/db.h"

/* Adds a snapshot of `input` to `output`, which is in a transaction. Afterwards call db_check() on
 * both: a failure is left in the database where it happened. */
void merge_add(Db *output, Db *input, bool accepts_outage);

/* Counts the totals anew, after the last input. */
void merge_recount(Db *output);
