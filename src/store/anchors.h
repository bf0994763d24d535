/* The anchor table: the words of links. */
#pragma once

#include "store/link_list.h"

typedef struct AnchorTable AnchorTable;

AnchorTable *anchors_open(Db *db);
void anchors_close(AnchorTable *anchors);

/* Due before a commit. */
void anchors_flush(AnchorTable *anchors);

/* NULL if there is no such anchor. */
char *anchors_text(Db *db, AnchorId id);

/* For anchors_intern(). Asked a few links ahead, it also hides the wait for memory. */
uint64_t anchors_key(const AnchorTable *anchors, Span anchor, Span rel);

/* The id of a row with these words, which is added unless one is remembered. */
AnchorId anchors_intern(AnchorTable *anchors, uint64_t key, Span anchor, Span rel);

/* Remembers the anchors of these links, so that a page that is stored again reuses them. */
void anchors_recall(AnchorTable *anchors, const StoredLink *links, size_t count);

/* Pages that change leave anchors behind. A census is told of every stored list of links, and
 * counts the anchors handed out meanwhile by itself; then the rest are dropped, a slice a call,
 * until that returns false. */
void anchors_begin_census(AnchorTable *anchors);
void anchors_count_used(AnchorTable *anchors, const StoredLink *links, size_t count);
bool anchors_drop_some_unused(AnchorTable *anchors);
