/* The view broken_links, counted by target: its fast twin, for the report and --fail-on. The view
 * `failure` still decides which URLs are broken. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

#define BROKEN_EXAMPLES 5

typedef struct {
    UrlId source;
    AnchorId anchor_id; /* of its first link to the target that has one */
} BrokenExample;

typedef struct {
    UrlId id;
    int status;         /* 0 if there is none */
    const char *reason; /* then why; never freed */
    int64_t links;
    uint32_t pages; /* that have those links */
    UrlId latest_source;
    BrokenExample examples[BROKEN_EXAMPLES]; /* the first of those pages to be found */
} BrokenTarget;

/* A new array of BrokenTarget, for each that a link names: those with the most pages first, and
 * equals by URL. It reads every link once, or none if no URL is broken. */
GArray *broken_targets_find(Db *db);
