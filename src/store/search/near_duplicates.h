/* Pages that say nearly the same: the simhashes of their content, without what their host repeats
 * on many pages, differ in at most 3 bits. Only pages crawled with --text take part, and of those
 * neither noindex pages nor the exact copies that pages.duplicate_of names. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

typedef struct {
    /* Each is a GArray of two or more UrlIds, by host and then by URL. Largest first. */
    GPtrArray *clusters;
    size_t compared; /* how many pages took part */
    bool has_text;   /* any was kept, however short */
} NearDuplicates;

/* Only reads, within the caller's transaction, in linear time. Failures stick to `db`. */
NearDuplicates near_duplicates_find(Db *db);
void near_duplicates_clear(NearDuplicates *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NearDuplicates, near_duplicates_clear)
