/* The pages that have a query's words, and what the index counted in them. */
#pragma once

#include "store/search/index.h"
#include "web/text/query.h"

/* Gives the counts of one term for pages that are asked for in ascending order. */
typedef struct {
    TermMatches found;
    guint next;
} TermCursor;

/* By SearchField. All are 0 for a page without the term. */
const uint32_t *term_cursor_counts(TermCursor *cursor, UrlId id);

typedef struct {
    GArray *pages; /* of Posting, ascending. Only their ids mean anything. */
    size_t term_count;
    TermCursor terms[QUERY_MAX_PARTS]; /* the wanted ones, in any order */
    TermCursor whole;
} Matches;

/* Applies all of the query. Some of the pages may not be in the catalogue. */
void matches_find(Matches *matches, Db *db, const SearchIndex *index, const Query *query, Usec now);
void matches_clear(Matches *matches);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matches, matches_clear)

/* The URL under which site: lets a page through: its own, or else a copy's. NULL if it does not. */
char *matches_admitted_url(Db *db, UrlId id, const Query *query);
