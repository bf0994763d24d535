/* Scores pages by a pool of keywords, and gives each a category. */
#pragma once

#include "store/search/index.h"

typedef struct {
    double strength;      /* between -1 and 1 */
    const char *category; /* whose keywords weigh most, if they weigh above 0; or NULL */
} Topic;

/* A new array, by place in `pages` (of Posting); NULL without keywords or pages. */
Topic *topics_of(Db *db, const SearchIndex *index, const GArray *keywords, const GArray *pages);
