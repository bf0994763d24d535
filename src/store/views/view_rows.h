/* Any public view, read in an order that its content alone decides: by each column in turn. */
#pragma once

#include "store/db/db.h"

/* The names of the public views, sorted. */
GStrv view_names(Db *db);

typedef struct ViewRows ViewRows;

/* `view` is one of view_names(). Sorting takes a temporary file once it outgrows SQLite's cache. */
ViewRows *view_rows_open(Db *db, const char *view);
void view_rows_free(ViewRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ViewRows, view_rows_free)

/* Ends in NULL. Empty if the database has failed. */
const char *const *view_rows_columns(const ViewRows *rows);

/* One value a column, valid until the next call; NULL after the last row. */
const DbValue *view_rows_next(ViewRows *rows);

/* A column of a row of any query, with the type that it has there. */
DbValue view_cell(DbRows *rows, int column);
int view_column_count(DbRows *rows);
const char *view_column_name(DbRows *rows, int column);
