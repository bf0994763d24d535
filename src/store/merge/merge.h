/* The union of databases. It joins rows; what follows from them, the depths and the verdicts of the
 * rules, is then worked out by crawl/merged.h. */
#pragma once

#include "store/db/db.h"

/* Adds a snapshot of `input` to `output`, which is in a transaction. A failure is left in the one
 * that it befell. */
void merge_add(Db *output, Db *input);

/* Counts the totals anew, after the last input. */
void merge_recount(Db *output);
