/* The pages that link to each of a set of URLs: where to edit, when the fault is of a URL itself.
 */
#pragma once

#include "store/db/db.h"

#define LINKERS_KEPT 20

typedef struct {
    GPtrArray *pages; /* the URLs of the first LINKERS_KEPT to be found */
    size_t total;
} Linkers;

/* A new table from URL to Linkers, without the URLs that no page links to. It reads every link
 * once, or none if `urls` is empty. */
GHashTable *linkers_find(Db *db, const GPtrArray *urls);
