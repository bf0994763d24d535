/* What the file tells the query planner of any SQLite that opens it. */
#pragma once

#include "store/db/db.h"

/* Call once the indexes exist. */
void statistics_write(Db *db);
