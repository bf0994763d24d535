/* The anchor table: each distinct pair of a link's text and its rel. */
#pragma once

#include "store/link_list.h"

typedef struct AnchorTable AnchorTable;

AnchorTable *anchors_open(Db *db);
void anchors_close(AnchorTable *anchors);

/* Call before a commit. */
void anchors_flush(AnchorTable *anchors);

/* NULL if there is no such anchor. */
char *anchors_text(Db *db, AnchorId id);

/* The key for anchors_intern(). It also prefetches the key's slot, so compute it a few links
 * ahead. */
uint64_t anchors_key(const AnchorTable *anchors, Span anchor, Span rel);

/* The id of a row with this text and rel. A new row is added unless the cache knows one. */
AnchorId anchors_intern(AnchorTable *anchors, uint64_t key, Span anchor, Span rel);

/* Remembers the anchors of these links, so that a page that is stored again reuses them. */
void anchors_recall(AnchorTable *anchors, const StoredLink *links, size_t count);

/* Garbage collection, for the anchors that changed pages leave behind. Begin a census, and show it
 * every stored list of links; it marks the anchors interned meanwhile by itself. Then call
 * anchors_drop_some_unused() until it returns false. */
void anchors_begin_census(AnchorTable *anchors);
void anchors_count_used(AnchorTable *anchors, const StoredLink *links, size_t count);
bool anchors_drop_some_unused(AnchorTable *anchors);
