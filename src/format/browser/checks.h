/* The audit, for the report. */
#pragma once

#include "store/db/db.h"

#include <jansson.h>

/* {blind_spots, rules}. Each rule is a row of the view checks. Its `table` holds its findings, or
 * names the table of faults that does. */
json_t *checks_json(Db *db);
