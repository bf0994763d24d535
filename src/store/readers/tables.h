/* The list of the tables that page readers write. Recrawl and merge treat them all alike.
 *
 * Such a table has a column `id`, the page's row in url, which leads its primary key. A page may
 * have any number of rows. Any other column that holds a URL's id says REFERENCES url, so that
 * merge can renumber it. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* Ends in NULL. */
extern const char *const reader_tables[];

/* Deletes the page's rows from all of them. */
void reader_tables_forget(Db *db, UrlId id);

/* The names of the optional readers that have read a page. NULL if the URL has no response that is
 * an HTML page; "" if none has read it. */
char *reader_tables_names(Db *db, UrlId id);
void reader_tables_note_names(Db *db, UrlId id, Span names);
