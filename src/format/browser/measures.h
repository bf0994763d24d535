/* The part of the report that comes from the graph of pages. */
#pragma once

#include "store/db/db.h"

#include <jansson.h>

/* {findings, top_pages, single_link}: the parts of `analyze --json` that are drawn, and two tables.
 * Nothing is stored. NULL if the database has failed. */
json_t *measures_json(Db *db);
