/* Opens an edge list as a table: finds its separator and its header, by the rules in
 * evcrawl-analyze(1). */
#pragma once

#include "format/input/table.h"

enum {
    EDGE_SOURCE,
    EDGE_TARGET
};

/* Leaves the table before its header or, if it has none, its first edge. */
TableReader *edge_layout_open(const char *path, GError **error);

/* Reads the first row. If it is an edge, `header->line` is 0 and the columns are the first two. */
bool edge_layout_read_first_row(const TableReader *table, TableRow row, TableHeader *header,
                                GError **error);

bool edge_layout_names_both_ends(const TableHeader *header);
