/* Writes a database that appears at its path whole or not at all. */
#pragma once

#include "store/db/db.h"

typedef struct {
    /* Whether what is at the path may be replaced. Asked at the start, and again at the end. */
    bool (*check)(const char *path, GError **error);
    /* Fills an empty database, and commits. */
    bool (*fill)(Db *db, const void *user, GError **error);
    const void *user;
} DbFill;

bool db_atomic_write(const char *path, const DbFill *plan, GError **error);
