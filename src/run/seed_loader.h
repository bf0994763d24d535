/* Loads seeds from the lists of -i and --known-urls, a slice at a time, so that fetching starts at
 * once. How far each list was read is committed with the seeds that came from it. */
#pragma once

#include "crawl/crawl.h"

typedef struct SeedLoader SeedLoader;

SeedLoader *seed_loader_new(void);
void seed_loader_free(SeedLoader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SeedLoader, seed_loader_free)

/* Opens a list, without reading far. A file that is no list is a usage error. */
bool seed_loader_add(SeedLoader *loader, const char *path, bool known_urls, GError **error);

bool seed_loader_has_seeds(const SeedLoader *loader);

/* Blocks until every pipe has given its first URL, or has turned out to be no list. */
bool seed_loader_await(SeedLoader *loader, GError **error);

/* The same for the first list alone, which is all that a crawl needs to begin. */
bool seed_loader_await_first(SeedLoader *loader, GError **error);

/* For starting over: opens the lists of seeds that the database names, and its known URLs. */
bool seed_loader_add_stored(SeedLoader *loader, Db *db, GError **error);

/* Matches the lists with those that the crawl has read before, and reopens any it did not finish.
 * Unless `adding`, a list of other seeds is a usage error. */
bool seed_loader_resume(SeedLoader *loader, Db *db, bool adding, GError **error);

/* The error for seeds that are not those of the crawl in `db`. */
bool seed_loader_refuse_other_seeds(const Db *db, GError **error);

bool seed_loader_step(SeedLoader *loader, Crawl *crawl, Db *db, Usec now, GError **error);

bool seed_loader_is_done(const SeedLoader *loader);

/* The descriptor that the last step found nothing to read from, or -1. */
int seed_loader_blocked_on(const SeedLoader *loader);

/* Saves how far each list has been read. Call before each commit. */
void seed_loader_save(SeedLoader *loader, Db *db);
