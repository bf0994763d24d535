/* A rule's findings as a table of the report. Findings that differ only in their page share a row,
 * whose first cell is then a list of pages: see table_page_list(). */
#pragma once

#include "store/audit/audit.h"

#include <jansson.h>

/* Keeps the most important rows that fit in `*room` bytes of text, and takes their size off it.
 * `linkers` is from linkers_find(), for a column of the pages that link to each URL; or NULL. */
json_t *findings_table(Db *db, const AuditCheck *check, GHashTable *linkers, size_t *room);
