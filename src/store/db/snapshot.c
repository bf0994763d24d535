#include "store/db/snapshot.h"

Db *snapshot_open(const char *path, GError **error)
{
    Db *db = db_open(path, DB_READ, error);
    if (!db)
        return NULL;
    /* A scan does not come back to its pages, so a large cache would only take memory. */
    db_script(db, "PRAGMA cache_size = -2048");
    db_begin(db);
    return db;
}
