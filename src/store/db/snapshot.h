/* A database opened to be read through once. */
#pragma once

#include "store/db/db.h"

/* Read-only, and within a transaction that lasts until it is closed. */
Db *snapshot_open(const char *path, GError **error);
