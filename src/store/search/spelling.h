/* Mends a slip of the keys in a query: "asyncoi" for "asyncio". */
#pragma once

#include "store/search/index.h"
#include "web/text/query.h"

/* `text`, which `query` was parsed from, with each wanted word that no page has replaced by the
 * commonest word that is one slip away. NULL if that changes nothing. */
char *spelling_mend(Db *db, const SearchIndex *index, const Query *query, const char *text);
