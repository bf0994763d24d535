/* The map of a site: its pages, counted by origin and folder. */
#pragma once

#include "store/db/db.h"

#include <jansson.h>

/* A tree of {name, pages, broken, children}; the names on the way to a node spell its URL. Children
 * with too small a share to be seen are left out, which bounds the tree at any size of crawl. */
json_t *folders_json(Db *db);
