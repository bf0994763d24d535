/* Loads seeds from the lists of -i and --known-urls, a slice at a time, so that fetching starts at
 * once. How far each list was read is committed with the seeds that came from it. */
#pragma once

#include "crawl/crawl.h"

typedef struct Feed Feed;

Feed *feed_new(void);
void feed_free(Feed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feed, feed_free)

/* Opens a list, without reading far. A file that is no list is a usage error. */
bool feed_add(Feed *feed, const char *path, bool known_urls, GError **error);

bool feed_has_seeds(const Feed *feed);

/* Blocks until every pipe has given its first URL, or has turned out to be no list. */
bool feed_await(Feed *feed, GError **error);

/* The same for the first list alone, which is all that a crawl needs to begin. */
bool feed_await_first(Feed *feed, GError **error);

/* For starting over: opens the lists of seeds that the database names, and its known URLs. */
bool feed_add_stored(Feed *feed, Db *db, GError **error);

/* Matches the lists with those that the crawl has read before, and reopens any it did not finish.
 * Unless `adding`, a list of other seeds is a usage error. */
bool feed_resume(Feed *feed, Db *db, bool adding, GError **error);

/* The error for seeds that are not those of the crawl in `db`. */
bool feed_refuse_other_seeds(const Db *db, GError **error);

bool feed_step(Feed *feed, Crawl *crawl, Db *db, Usec now, GError **error);

bool feed_is_done(const Feed *feed);

/* The descriptor that the last step found nothing to read from, or -1. */
int feed_blocked_on(const Feed *feed);

/* Saves how far each list has been read. Call before each commit. */
void feed_save(Feed *feed, Db *db);
