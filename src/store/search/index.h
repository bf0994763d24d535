/* The search index has two parts: the texts (texts.h) and the catalogue (catalogue.h).
 *
 * A crawl indexes only the texts, and only with --text. The first search after a change builds the
 * rest: in the database if it may write, and otherwise in temporary tables of the same names, which
 * SQLite then finds first. cache.h keeps those for later searches. */
#pragma once

#include "base/clock.h"
#include "store/search/catalogue.h"
#include "store/search/fts.h"

typedef struct {
    CatalogueTotals totals;
    bool has_stored_texts;
    bool has_temporary_texts;
    Usec made_at;
    bool is_current;
    bool caught_up; /* it was made by search_index_open() just now */
} SearchIndex;

bool search_index_is_current(Db *db);

/* How old the index of so many pages may get beside a running crawl. Rebuilding it reads every
 * link, so a larger crawl does so less often. */
Usec search_index_life(size_t pages);

/* Brings the file's index up to date, within the caller's transaction. */
void search_index_store(Db *db, Usec now);

/* For a reader: catches up in temporary tables, unless the index is current or young enough. */
SearchIndex search_index_open(Db *db, Usec now);

typedef struct {
    GArray *postings; /* of Posting, ascending; its counts are by SearchField */
    size_t pages;     /* how many have the term, in their content or else in their other fields */
} TermMatches;

/* `among` is as in FtsLookup. Some of the pages may not be in the catalogue. */
TermMatches search_index_find(Db *db, const SearchIndex *index, const Term *term,
                              const GArray *among);

/* Every page of the catalogue, as Postings with no counts. */
GArray *search_index_pages(Db *db);
