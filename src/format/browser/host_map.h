/* The map of a crawl's hosts: the few that are most linked, and the links between them. */
#pragma once

#include "store/db/db.h"

#include <jansson.h>

/* {total, hosts: [{name, pages, linked_from, links_to}], edges: [[from, to]]}, where an edge's ends
 * are places in `hosts`. */
json_t *host_map_json(Db *db);
