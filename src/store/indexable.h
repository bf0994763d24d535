/* The pages that a search engine may index, in the order of their URLs: HTML that answered 200, is
 * not marked noindex, and does not name another URL as canonical. */
#pragma once

#include "store/db.h"

typedef struct Indexable Indexable;

Indexable *indexable_open(Db *db);
void indexable_free(Indexable *pages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Indexable, indexable_free)

/* The next URL, valid until the next call; absent after the last. */
Span indexable_next(Indexable *pages);
