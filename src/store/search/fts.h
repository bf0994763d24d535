/* The interface to SQLite's FTS5, which keeps the inverted index. Ranking is done in ranking.c. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"
#include "web/text/term.h"

/* Makes a table that keeps no text of its own.
 *
 * It names a tokenizer that every SQLite has, so that a stock shell can open, check and dump it. On
 * our connections fts_prepare() replaces that with web/text/words.h. */
void fts_create(Db *db, const char *schema, const char *table, const char *columns);

/* Only this much of a text is read. FTS5 holds a text's words in memory, at some 130 bytes for each
 * different one. */
#define FTS_MAX_TEXT ((size_t)2 << 20)

/* No phrase matches across this, which a page's own text never holds. */
#define FTS_GAP '\n'

/* Call before a connection first uses one of these tables. */
void fts_prepare(Db *db);

/* How many words FTS5 has been given so far: the difference is a text's length. */
uint64_t fts_words_read(void);

/* The SQL for fts_find(). `schema` is empty, or ends in its dot. */
#define FTS_FIND(schema, table)                                                                    \
    "SELECT visit_matches(" table ", ?2) FROM " schema table " WHERE " table " MATCH ?1 LIMIT 1"

#define FTS_MAX_COLUMNS 4

typedef struct {
    UrlId id;
    uint32_t counts[FTS_MAX_COLUMNS];
} Posting;

typedef struct {
    const char *sql;
    size_t first_column; /* where in Posting.counts the table's columns go */
    const GArray *among; /* of Posting, ascending: other pages are only counted. NULL for all. */
} FtsLookup;

/* Appends the pages that have the term to `postings`, ascending. Returns how many have it. */
size_t fts_find(Db *db, const FtsLookup *lookup, const Term *term, GArray *postings);
