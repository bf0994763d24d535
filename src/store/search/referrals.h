/* What the links to each page say of it: its PageRank and its anchors, from one pass over them.
 *
 * The links are those of store/graph/graph_source.h's default graph, except that a link to an exact
 * copy counts for the original, which is the one that a search shows. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* The commonest anchors of a page are kept, up to this many bytes. */
#define REFERRALS_MAX_ANCHOR_BYTES 32768

typedef struct {
    const char *text; /* never empty */
    uint32_t pages;   /* how many link with these words */
} Anchor;

typedef struct Referrals Referrals;

/* Never NULL. Failures stick to `db`. */
Referrals *referrals_read(Db *db);
void referrals_free(Referrals *referrals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Referrals, referrals_free)

/* Whether links to the page count for itself. */
bool referrals_is_original(const Referrals *referrals, UrlId page);

/* PageRank on a logarithmic scale, on which the best page has 1. */
double referrals_rank(const Referrals *referrals, UrlId page);

/* Replaces the content of `anchors`, an array of Anchor, with the page's, commonest first. */
void referrals_anchors(const Referrals *referrals, UrlId page, GArray *anchors);
