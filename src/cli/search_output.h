/* How `search` prints what it found. */
#pragma once

#include "store/search/near_duplicates.h"
#include "store/search/search.h"

typedef struct {
    bool json;
    bool explain;
} SearchStyle;

/* Results go to stdout; how many there are and what was searched, to stderr. */
void search_output_results(const SearchResults *results, size_t offset, SearchStyle style);

void search_output_clusters(Db *db, const NearDuplicates *found, SearchStyle style);
