/* Each page's PageRank and the anchors of the links to it, from one pass over all links.
 *
 * The links are those of the default graph in store/graph/graph_source.h, except that a link to an
 * exact copy counts for the original, which is the page that a search shows. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* The commonest anchors of a page are kept, up to this many bytes. */
#define INLINKS_MAX_ANCHOR_BYTES 32768

typedef struct {
    const char *text; /* never empty */
    uint32_t pages;   /* how many link with these words */
} Anchor;

typedef struct Inlinks Inlinks;

/* Never NULL. Failures stick to `db`. */
Inlinks *inlinks_read(Db *db);
void inlinks_free(Inlinks *inlinks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inlinks, inlinks_free)

/* False for a copy or a redirect, whose links count for another page. */
bool inlinks_is_original(const Inlinks *inlinks, UrlId page);

/* PageRank on a logarithmic scale, on which the best page has 1. */
double inlinks_rank(const Inlinks *inlinks, UrlId page);

/* Replaces the content of `anchors`, an array of Anchor, with the page's, commonest first. */
void inlinks_anchors(const Inlinks *inlinks, UrlId page, GArray *anchors);
