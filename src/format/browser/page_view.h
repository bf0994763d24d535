/* The data of a page's own view, which assets/page.js draws: its facts, its click path, and its
 * links in and out. */
#pragma once

#include "store/audit/incoming.h"

#include <jansson.h>

/* `url` may be as a person types it; NULL if the crawl does not know it. The pages that link to it
 * are listed from the one at `offset`. `incoming` may be NULL. The caller holds a transaction. */
json_t *page_view_json(Db *db, const Incoming *incoming, const char *url, uint32_t offset);
