/* The two large tables of `serve`. The caller holds a transaction. Each adds to the object
 * `overview` what its page shows beside the rows, such as the command that exports them. */
#pragma once

#include "format/browser/listing.h"

/* Every known URL, in the order of discovery. `overview` gets "outcomes": how many have each. */
Listing *listing_of_pages(Db *db, json_t *overview);

/* Every finding, the gravest rules first. `overview` gets "checks": the outcome of each rule. */
Listing *listing_of_findings(Db *db, json_t *overview);
