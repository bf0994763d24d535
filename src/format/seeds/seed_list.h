/* Lists of URLs and domains as people bring them (see evcrawl(1)), read as a stream. */
#pragma once

#include "web/url.h"

typedef struct SeedList SeedList;

typedef enum {
    SEED_LIST_SEED,    /* `seed` is filled in; the caller clears it */
    SEED_LIST_BAD,     /* a line that is no seed: `error` names it. Reading goes on. */
    SEED_LIST_NOTHING, /* a comment, an empty line, or part of a row */
    SEED_LIST_BLOCKED, /* a pipe has nothing yet: call again when seed_list_fd() is readable */
    SEED_LIST_END,
    SEED_LIST_FAILED, /* `error` says why the list cannot be read any further */
} SeedListStatus;

/* "-" is standard input. A regular file that is no usable list (missing, a zip, a workbook, no
 * clear URL column) is refused here with a usage error; a pipe can only fail later. */
SeedList *seed_list_open(const char *path, GError **error);
void seed_list_free(SeedList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SeedList, seed_list_free)

/* Blocks until a pipe has shown itself to be a usable list. */
bool seed_list_await(SeedList *list, GError **error);

/* Reads one line, and never blocks. */
SeedListStatus seed_list_next(SeedList *list, TypedUrl *seed, GError **error);

int seed_list_fd(const SeedList *list);
