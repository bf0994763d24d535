/* Gives the findings of a folder's crawl their files and lines.
 *
 * The crawl stores neither. The few files whose findings are shown are read again here, which costs
 * far less than noting the line of every link. */
#pragma once

#include "store/audit/audit.h"

/* How many pages of a folded entry get a line. */
#define AUDIT_PLACED_PAGES 21

/* How many entries of one rule the text shows. */
#define AUDIT_TEXT_ENTRIES 20

/* Does nothing unless the crawl is of a folder that still exists. Lines are looked for in the first
 * `shown` entries of each rule: see entries.h. A file that two URLs lead to, as / and /index.html
 * do, keeps each of its faults once. */
void audit_find_places(Audit *audit, Db *db, bool folds, guint shown);
