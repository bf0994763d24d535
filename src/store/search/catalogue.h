/* The index of all that a search knows of a page but its content: title, URL, incoming anchors,
 * link rank and type. Any new page can change these for any other, so it is always built whole. */
#pragma once

#include "store/db.h"
#include "store/schema.h"

/* These are also the order of the columns, and of the first ScoreParts. */
typedef enum {
    FIELD_TITLE,
    FIELD_URL,
    FIELD_ANCHORS,
    FIELD_CONTENT,
    FIELD_COUNT,
} SearchField;

typedef struct {
    uint32_t place; /* in the order of URLs */
    uint32_t words[FIELD_COUNT];
    double link_rank; /* from 0 to 1 */
    double type;      /* from 0 to 1 */
} CataloguePage;

/* Replaces the tables search_name, search_page and search_anchor of `schema`, "main" or "temp". The
 * texts must have been indexed. */
void catalogue_build(Db *db, const char *schema);

/* False if a search does not show the page. */
bool catalogue_read(Db *db, UrlId id, CataloguePage *page);
