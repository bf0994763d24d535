#include "store/doubts.h"

void doubts_write(Db *db, UrlId id, const char *cause)
{
    if (cause)
        db_run(db, "REPLACE INTO doubt VALUES (?, ?)", DB_ARGS(DB_INT(id), DB_TEXT(cause)));
    else
        db_run(db, "DELETE FROM doubt WHERE id = ?", DB_ARGS(DB_INT(id)));
}
