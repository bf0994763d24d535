/* A table for the browser, as JSON: {columns, rows, total, rest}. It keeps its first rows, up to a
 * limit on their number and on their bytes, and counts the others. Texts are clipped, and then end
 * in an ellipsis, which no whole URL does. */
#pragma once

#include "store/audit/report_query.h"

#include <jansson.h>

#define TABLE_EXAMPLES 5 /* pages of a list that are shown at first */

typedef struct Table Table;

/* `columns` ends in NULL. */
Table *table_new(const char *const *columns);

/* Counts one more row. True if there is room for it, and then table_add() must follow. */
bool table_wants_row(Table *table);

/* Takes over `cells`, an array. */
void table_add(Table *table, json_t *cells);

/* Frees the table. `rest` is as in a ReportQuery, and becomes a command for the database `db`. */
json_t *table_finish(Table *table, Db *db, const char *rest);

/* All of the above, for the rows of a query. `number` is as in report_query_rows(). */
json_t *table_of_query(Db *db, const ReportQuery *query, int64_t number);

/* An object with a table for each query, under its name. The list ends in an empty entry. */
json_t *table_of_each_query(Db *db, const ReportQuery *queries, int64_t number);

/* A table whose rows the caller has limited. Takes over the two arrays. */
json_t *table_pack(json_t *columns, json_t *rows, int64_t total, Db *db, const char *rest);

/* `rest`, as in a ReportQuery, as a whole command for this database. */
json_t *table_command(Db *db, const char *rest);

/* A cell that names some, or all, of `total` pages. Takes over the array `urls`. */
json_t *table_page_list(json_t *urls, size_t total);

/* A clipped string, whatever bytes the text holds; null if it is absent. */
json_t *table_text(Span text);

/* The same for the URL that has this id. */
json_t *table_url(Db *db, UrlId id);
