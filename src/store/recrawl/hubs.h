/* Which pages name which WebSub hub and topic. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* Both may be NULL, to note that a feed names no hub. */
void hubs_write(Db *db, UrlId id, const char *hub, const char *topic);
void hubs_forget(Db *db, UrlId id);

/* In the order of discovery, until `on_topic` returns false. A pair may come more than once. */
void hubs_each(Db *db, bool (*on_topic)(const char *hub, const char *topic, void *user),
               void *user);

/* The URLs of at most `limit` pages that name the pair and still answer 2xx. */
GPtrArray *hubs_pages_of(Db *db, const char *hub, const char *topic, int limit);

/* For these two, `types` lists the content types of feeds, with a space before and after each. A
 * feed is unread if it was fetched without a look at its body. */
GPtrArray *hubs_unread_feeds(Db *db, const char *types, int limit);
bool hubs_is_unread_feed(Db *db, const char *types, UrlId id);

/* The URLs that a crawl without --websub skipped as resources. */
GPtrArray *hubs_skipped_feeds(Db *db, int limit);
