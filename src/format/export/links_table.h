/* The view "links", by source URL and ordinal. It is by far the largest, so it is written straight
 * from the packed lists, and each target and anchor is read and escaped once. A test
 * keeps this equal to the view. */
#pragma once

#include "format/rows.h"

typedef struct LinksTable LinksTable;

LinksTable *links_table_open(Db *db, const RowSyntax *syntax, Output *output);
void links_table_free(LinksTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinksTable, links_table_free)

/* False if there was none left. */
bool links_table_write_row(LinksTable *table);
