/* The page_text table: see readers.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

void page_text_write(Db *db, UrlId id, Span text);
