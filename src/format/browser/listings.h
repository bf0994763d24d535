/* The two large tables of `serve`. The caller holds a transaction. */
#pragma once

#include "format/browser/listing.h"

/* Every known URL, in the order of discovery. `overview` gets "outcomes": how many have each. */
Listing *listing_of_pages(Db *db, json_t *overview);

/* Every finding, the gravest rules first. `overview` gets "checks": the outcome of each rule. */
Listing *listing_of_findings(Db *db, json_t *overview);
