/* The audit, for the report. */
#pragma once

#include "store/audit/audit.h"
#include "web/url_map.h"

#include <jansson.h>

/* An earlier crawl to compare with. */
typedef struct {
    const char *name;
    const Audit *audit;
    const UrlMap *map; /* from its URLs to today's */
} ReportBaseline;

/* {blind_spots, rules, pages, baseline}. Each rule is a row of the view checks, with the `table` of
 * its findings if it has any; `pages` is a table of the pages to edit.
 *
 * With a `baseline`, which may be NULL, a rule also has `new` and `gone`: each {findings, table}.
 */
json_t *checks_json(Db *db, const ReportBaseline *baseline);

/* Its row of the view checks, and its `coverage`: the state that it would have without findings. */
json_t *check_outcome_json(const AuditCheck *check);
