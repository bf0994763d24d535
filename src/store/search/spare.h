/* The spare index: a search's temporary tables, kept in DB.evcrawl-index for the searches that
 * follow while a crawl holds the database. It is only a cache, so no failure is reported. */
#pragma once

#include "store/db/db.h"

/* Both are for a connection outside any transaction. */
void search_spare_save(Db *db);
void search_spare_load(Db *db);

void search_spare_remove(const Db *db);
