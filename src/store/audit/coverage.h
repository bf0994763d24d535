/* What a crawl did not examine, from the views of coverage.sql. No rule is run, so this is cheap
 * enough for the end of every crawl. The arrays are of sentences. */
#pragma once

#include "store/db/db.h"

/* One for each kind of start page that hid its whole site: a bot wall's challenge, a shell that
 * scripts fill, or a page whose links are all nofollow. Each names the way out. */
GPtrArray *coverage_blind_spots(Db *db);

/* One for each other cause of a check that is partial or not run, with the option that mends it. */
GPtrArray *coverage_gaps(Db *db);

/* Why the crawl did not read every page of the site, as one text; NULL if it did. */
char *coverage_of_pages(Db *db);
