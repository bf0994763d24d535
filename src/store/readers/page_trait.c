#include "store/readers/page_trait.h"

void page_trait_write(Db *db, UrlId id, unsigned traits)
{
    db_run(db, "INSERT OR FAIL INTO page_trait VALUES (?, ?)", DB_ARGS(DB_INT(id), DB_INT(traits)));
}
