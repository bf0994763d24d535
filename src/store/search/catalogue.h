/* The index of all that a search knows of a page but its content: title, URL, incoming anchors,
 * link rank and type. Any new page can change these for any other, so it is always built whole. */
#pragma once

#include "store/search/page_facts.h"

typedef struct {
    size_t pages;
    size_t pages_with_text;
    size_t pages_cut;
    double mean_words[FIELD_COUNT];
} CatalogueTotals;

/* Replaces the tables search_name, search_page and search_anchor of `schema`, "main" or "temp". The
 * texts must have been indexed. */
CatalogueTotals catalogue_build(Db *db, const char *schema);
