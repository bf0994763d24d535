/* link_to_X, in the query of a rule: the rows of the view `link` whose target is an id of X. For a
 * stock sqlite3 it is a common table of the view findings. We fill a temporary table instead, since
 * C unpacks links many times as fast as json_each. A subset is called by its X. */
#pragma once

#include "store/db/db.h"

/* Adds each X that `query` reads and `names` lacks. */
void link_subsets_add_names(GPtrArray *names, const char *query);

/* "link_to_X AS (...)", for a WITH clause. */
char *link_subset_definition(const char *name);

/* Reads every link once, or none if X is empty. */
void link_subset_create(Db *db, const char *name);
void link_subset_drop(Db *db, const char *name);
