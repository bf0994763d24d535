/* The index of pages' content. It changes page by page, since building it is the costly part. */
#pragma once

#include "store/db/db.h"

/* Indexing this many bytes counts as much as changing one row, so that a commit comes before there
 * is enough text to stall the loop. */
#define SEARCH_TEXT_PER_CHANGE 32

/* For the crawler, before a commit: makes the index follow the texts that came and went since the
 * last. Does nothing if none did. */
void search_texts_flush(Db *db);

/* Whether the file's index holds texts that are gone. */
bool search_texts_are_stale(Db *db);

/* Adds every searchable page that the file's index lacks. */
void search_texts_complete(Db *db);

/* The same for a reader, into temporary tables. With `from_nothing`, the file's index is ignored.
 * Returns whether any page was lacking. */
bool search_texts_supplement(Db *db, bool from_nothing);
