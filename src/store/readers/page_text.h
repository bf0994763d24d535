/* The page_text table: see readers.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

void page_text_write(Db *db, UrlId id, Span text);

/* The visible text of a page whose main content is in page_text. */
void page_text_write_whole(Db *db, UrlId id, Span text);
