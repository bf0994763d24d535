/* What differs between two crawls, by URL. */
#pragma once

#include "store/db/db.h"
#include "web/url_map.h"

/* In the order of their importance. */
typedef enum {
    DIFF_MISSES,
    DIFF_UNTRIED,
    DIFF_BROKEN,
    DIFF_LOST,
    DIFF_UNCHECKED,
    DIFF_INDEXABILITY,
    DIFF_CANONICAL,
    DIFF_REDIRECTED,
    DIFF_ADDED,
    DIFF_TITLE,
    DIFF_TEXT,
    DIFF_DEPTH,
    DIFF_REACHES,
    DIFF_KINDS
} DiffKind;

typedef struct {
    const char *url; /* as the old crawl has it, if it does */
    const char *old; /* these two say what changed; either may be NULL */
    const char *new;
    const char *successor; /* the URL that a map pairs it with, or NULL */
} Difference;

typedef struct {
    GArray *by_kind[DIFF_KINDS]; /* of Difference, by URL */
    int64_t compared;            /* pages that are live in both crawls */
    int64_t mapped;              /* old URLs that the map has a prefix of */
    GStringChunk *texts;
} Diff;

/* The caller holds a transaction on each. Memory grows with the differences, not with the crawls.
 */
Diff *diff_crawls(Db *old, Db *new, const UrlMap *map);
void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* "lost", and "Pages that nothing leads to any more". */
const char *diff_kind_name(DiffKind kind);
const char *diff_kind_title(DiffKind kind);
