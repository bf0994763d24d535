/* Upgrades a database of an older format. The result has exactly the schema of a new database, so
 * the .sql files of store/ stay the only description of it. Tables, views and indexes that a user
 * has added are kept. */
#pragma once

#include "store/db/db.h"

/* One transaction: a failure or a kill leaves the old format whole. `model` is an empty database
 * of the current format. */
bool migrate(Db *db, Db *model, GError **error);
