/* The pages that link to a URL. A crawl keeps no such index, which would cost more than the links
 * themselves; `analyze` builds one, and it serves until the crawl changes. */
#pragma once

#include "store/db.h"
#include "store/schema.h"

/* Brings the index up to date, within the caller's transaction. It takes 4 bytes, of memory and of
 * disk, for each pair of a page and a URL that it links to. */
void incoming_store(Db *db);

bool incoming_is_indexed(Db *db);

/* The UrlIds, ascending, with a link of any kind to `target`. Without the index this reads every
 * link. */
GArray *incoming_sources(Db *db, UrlId target);
