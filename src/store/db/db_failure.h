/* SQLite's errors, in words that name the cause. Private to store/. */
#pragma once

#include <sqlite3.h>

#define DB_DAMAGE_FORMAT "%s is damaged: %s"

/* For the latest failure of the connection to `path`. */
char *db_failure_describe(sqlite3 *handle, const char *path);
