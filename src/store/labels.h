/* The label table: the words of links. */
#pragma once

#include "store/link_list.h"

typedef struct LabelTable LabelTable;

LabelTable *labels_open(Db *db);
void labels_close(LabelTable *labels);

/* Due before a commit. */
void labels_flush(LabelTable *labels);

/* NULL if there is no such label. */
char *labels_anchor(Db *db, LabelId id);

/* For labels_intern(). Asked a few links ahead, it also hides the wait for memory. */
uint64_t labels_key(const LabelTable *labels, Span anchor, Span rel);

/* The id of a row with these words, which is added unless one is remembered. */
LabelId labels_intern(LabelTable *labels, uint64_t key, Span anchor, Span rel);

/* Remembers the labels of these links, so that a page that is stored again reuses them. */
void labels_recall(LabelTable *labels, const StoredLink *links, size_t count);

/* Pages that change leave labels behind. A census is told of every stored list of links, and counts
 * the labels handed out meanwhile by itself; then the rest are dropped, a slice a call, until that
 * returns false. */
void labels_begin_census(LabelTable *labels);
void labels_count_used(LabelTable *labels, const StoredLink *links, size_t count);
bool labels_drop_some_unused(LabelTable *labels);
