/* The part of the index that is not content: each page's title, URL, incoming anchors, link rank
 * and type. A new page can change these for any other page, so it is always rebuilt whole. */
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
