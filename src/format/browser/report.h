/* The data of the report, from which report_html.c writes the findings and assets/report.js draws
 * the charts. */
#pragma once

#include "base/clock.h"
#include "format/browser/checks.h"

#include <jansson.h>

/* Only reads, within the caller's transaction; failures stick to `db`. Takes over `status`, the
 * object that `status --json` prints. `baseline` may be NULL. */
json_t *report_json(Db *db, json_t *status, const ReportBaseline *baseline, Usec now);

/* What each reason means, by its name. */
json_t *report_reasons_json(void);
