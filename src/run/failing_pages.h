/* Outages, and pages that fail beside their kept copies, in words. */
#pragma once

#include "store/recrawl/outages.h"

/* "example.org: 61 pages answer 403, since ...". Not yet made safe for a terminal. */
char *failing_pages_describe_outage(const char *host, const Outage *outage, int64_t pages);

/* Appends its part of the totals, which is nothing if no page is failing. */
void failing_pages_add_lines(Db *db, GPtrArray *lines);
