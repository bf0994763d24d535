/* A crawl's totals in words: the body of `status` and of the closing summary. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"

/* Lines without their line ends, not yet made safe for a terminal. */
GPtrArray *totals_lines(Db *db);

/* "1 added, 2 modified, 0 gone". */
char *totals_changes(Db *db, Usec since);
