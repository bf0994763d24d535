#include "store/readers/page_extract.h"

void page_extract_write(Db *db, UrlId id, const char *name, int64_t ordinal, Span value)
{
    db_run(db, "INSERT OR FAIL INTO page_extract VALUES (?, ?, ?, ?)",
           DB_ARGS(DB_INT(id), DB_TEXT(name), DB_INT(ordinal), DB_SPAN(value)));
}
