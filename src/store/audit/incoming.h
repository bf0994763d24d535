/* The pages that link to a URL. A crawl keeps no such index, which would cost more than the links
 * themselves; `analyze` stores one, `serve` can make its own, and each is good until the crawl
 * changes. It takes 4 bytes for each pair of a page and a URL that it links to. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* An index in memory. */
typedef struct Incoming Incoming;

Incoming *incoming_new(Db *db);
void incoming_free(Incoming *incoming);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Incoming, incoming_free)

/* Brings the file's index up to date, within the caller's transaction. */
void incoming_store(Db *db);

bool incoming_is_stored(Db *db);

/* The UrlIds, ascending, with a link of any kind to `target`. If `own` is NULL and no index is
 * stored, this reads every link. */
GArray *incoming_sources(Db *db, const Incoming *own, UrlId target);
