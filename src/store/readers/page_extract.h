/* The page_extract table: see content.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

void page_extract_write(Db *db, UrlId id, const char *name, int64_t ordinal, Span value);
