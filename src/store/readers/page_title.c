#include "store/readers/page_title.h"

void page_title_write(Db *db, UrlId id, Span title, uint64_t body_digest)
{
    db_run(db, "INSERT OR FAIL INTO page_title VALUES (?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_SPAN(title), DB_INT(body_digest)));
}
