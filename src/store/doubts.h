/* Failures that do not show a link to be broken, and why: the doubt table. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* For a URL that has just failed. A NULL `cause` says that the failure is beyond doubt. */
void doubts_write(Db *db, UrlId id, const char *cause);
