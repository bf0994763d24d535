/* The data of a page's own view, which assets/page.js draws: what `evcrawl why` says of it, its
 * facts, details and content, and its links in and out. */
#pragma once

#include "store/audit/incoming.h"

#include <jansson.h>

typedef struct {
    const char *url;    /* as a person types it */
    const char *filter; /* that the URLs of the pages linking to it must contain, or NULL */
    uint32_t offset;    /* of the first of those to be listed */
} PageRequest;

/* Fails as explanation_new() does. `incoming` may be NULL. The caller holds a transaction. */
json_t *page_view_json(Db *db, const Incoming *incoming, const PageRequest *request,
                       GError **error);
