/* A large table, held in memory so that each request can filter and sort all of it quickly. */
#pragma once

#include "store/db/db.h"

#include <jansson.h>

#define LISTING_MAX_ROWS 5000000
#define LISTING_ROWS_AT_ONCE 50

typedef struct {
    const char *name;
    enum {
        LISTING_NUMBER,
        LISTING_TEXT,
        LISTING_LABEL, /* text that many rows share */
        LISTING_RANK   /* a label that sorts in the order in which the rows were added */
    } type;
} ListingColumn;

typedef union {
    int64_t number;   /* negative for none */
    const char *text; /* NULL for none */
} ListingCell;

typedef struct Listing Listing;

/* `columns` is borrowed. */
Listing *listing_new(const ListingColumn *columns, size_t count);
void listing_free(Listing *listing);

/* Copies a row. Past LISTING_MAX_ROWS it only counts it. */
void listing_add(Listing *listing, const ListingCell *cells);

/* The rows that `params` ask for, from `offset` on: {table, offset, at_once, unsearched},
 * where table.total counts the matches. The keys of `params` are:
 *
 *   filter   text that some cell must contain, in any letter case
 *   sort     a column's name, after "-" to descend; empty cells come last
 *   a text column's name, for the value that it must have
 *
 * An unknown column is a usage error. */
json_t *listing_json(const Listing *listing, const json_t *params, size_t offset, GError **error);

/* An object that gives, for each value of a label column, how many rows have it. */
json_t *listing_count_values(const Listing *listing, const char *column);

/* Appends text as filters compare it: in lower case, and with a URL's escapes undone. */
void listing_fold(GString *out, const char *text);
