/* The data of the report, which assets/report.js draws. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"

#include <jansson.h>

/* Only reads, within the caller's transaction; failures stick to `db`. Takes over `status`, the
 * object that `status --json` prints. */
json_t *report_json(Db *db, json_t *status, Usec now);

/* What each reason means, by its name. */
json_t *report_reasons_json(void);
