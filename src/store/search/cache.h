/* The index cache: a search's temporary tables, kept in the file DB.evcrawl-index for later
 * searches while a crawl holds the database. Since it is only a cache, no failure is reported. */
#pragma once

#include "store/db/db.h"

/* Both are for a connection outside any transaction. */
void search_cache_save(Db *db);
void search_cache_load(Db *db);

void search_cache_remove(const Db *db);
