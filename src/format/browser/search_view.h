/* The data of a page of search results, which assets/search.js draws. */
#pragma once

#include "store/search/search.h"

#include <jansson.h>

/* A title or a snippet is an array of texts, of which every second one is highlighted. */
json_t *search_view_json(const char *query, const SearchOptions *options,
                         const SearchResults *results);
