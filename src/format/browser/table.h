/* A table for the browser, as JSON: {columns, rows, total, rest}. It keeps its first rows, up to a
 * limit on their number and on their bytes, and counts the others. Texts are clipped, and then end
 * in an ellipsis, which no whole URL does. */
#pragma once

#include "store/audit/report_query.h"

#include <jansson.h>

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

/* A clipped string, whatever bytes the text holds; null if it is absent. */
json_t *table_text(Span text);

/* The same for the URL that has this id. */
json_t *table_url(Db *db, UrlId id);
