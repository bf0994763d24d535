/* Scores the pages that match, and keeps the best. The formulas are in evcrawl-search(1). */
#pragma once

#include "store/search/matches.h"
#include "store/search/search.h"

typedef struct {
    UrlId id;
    uint32_t place; /* in the order of URLs, which decides between equal scores */
    double score;
    double parts[PART_COUNT];
    const char *category;
} RankedPage;

/* An array of RankedPage: the best `offset + limit`, in order. `total` gets how many there were. */
GArray *ranking_best(Db *db, const SearchIndex *index, Matches *matches,
                     const SearchOptions *options, size_t *total);
