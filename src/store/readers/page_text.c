#include "store/readers/page_text.h"

void page_text_write(Db *db, UrlId id, Span text)
{
    db_run(db, "INSERT OR FAIL INTO page_text VALUES (?, ?)", DB_ARGS(DB_INT(id), DB_SPAN(text)));
}

void page_text_write_whole(Db *db, UrlId id, Span text)
{
    db_run(db, "INSERT OR FAIL INTO page_whole_text VALUES (?, ?)",
           DB_ARGS(DB_INT(id), DB_SPAN(text)));
}
