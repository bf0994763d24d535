/* Names for the numbers that the schema stores. SQL says `flags & $URL_SEED` or
 * `state = $STATE_FAILED`, in .sql files and in C strings alike, and the numbers are put in before
 * SQLite sees it. So a view works in a stock sqlite3, and a query can use a partial index. */
#pragma once

/* `sql` with each name replaced by its number, and the name kept beside it as a comment. A name
 * that is not in the table of sql_names.c loses its $, so SQLite reports an unknown column. */
char *sql_names_expand(const char *sql);
