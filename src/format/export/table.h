/* A public view as a table. */
#pragma once

#include "format/rows.h"

/* `view` is one of view_names(). Returns the number of rows. The caller holds a transaction. */
int64_t table_export(Db *db, const char *view, const RowSyntax *syntax, Output *output);
