/* The pages that a search engine would list. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* The URLs that belong in a sitemap, in order: HTML that answered 200, is not marked noindex, does
 * not name another URL as canonical, and is no copy of another such page of its host. */
DbRows *indexable_urls(Db *db);

/* Whether these UrlIds all count as one page, because they name the same canonical. */
bool indexable_is_one_page(Db *db, const GArray *ids);
