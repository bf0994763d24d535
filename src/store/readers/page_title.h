/* The page_title table: see readers.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

void page_title_write(Db *db, UrlId id, Span title, uint64_t body_digest);
