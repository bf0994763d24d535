/* The rows of the view "pages" in the order of their URLs, faster than the view gives
 * them: what it works out row by row is done here once. A test keeps the two equal. */
#pragma once

#include "store/db.h"

/* Ends in NULL. */
extern const char *const page_columns[];

typedef struct PageRows PageRows;

/* The caller holds a transaction. Takes a few bytes for each duplicate page. */
PageRows *page_rows_open(Db *db);
void page_rows_free(PageRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageRows, page_rows_free)

/* One value a column, valid until the next call; NULL after the last row. */
const DbValue *page_rows_next(PageRows *rows);
