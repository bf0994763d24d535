/* The rows of the view "pages", by id and faster than the view gives them: what it works out row by
 * row is done here once. A test keeps the two equal. */
#pragma once

#include "store/db/db.h"

#define PAGE_COLUMN_COUNT 15

/* The first is "id". Ends in NULL. */
extern const char *const page_columns[PAGE_COLUMN_COUNT + 1];

typedef struct PageRows PageRows;

/* The caller holds a transaction. Takes a few bytes for each duplicate page. */
PageRows *page_rows_open(Db *db);
void page_rows_free(PageRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageRows, page_rows_free)

/* One value a column, valid until the next call; NULL after the last row. */
const DbValue *page_rows_next(PageRows *rows);

/* The id of every URL, a page's or not, in the order of the URLs. */
DbRows *page_rows_ids_by_url(Db *db);
