/* Splits the lines of an edge list into fields. The first line that is no comment sets the syntax:
 * CSV if it has commas, semicolons, or tabs between names; otherwise SNAP's, split at white space.
 */
#pragma once

#include "format/input/cells.h"

#define EDGE_ROW_MAX_FIELDS 256

typedef struct EdgeRows EdgeRows;

EdgeRows *edge_rows_new(void);
void edge_rows_free(EdgeRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EdgeRows, edge_rows_free)

/* The row is valid as long as `line`, and until the next call; its cells need not end in a NUL. It
 * has none after a comment, an empty row, or a line that ends within quotes. */
bool edge_rows_split(EdgeRows *rows, Span line, CellRow *row, GError **error);

bool edge_rows_within_quotes(const EdgeRows *rows);

/* At the end of the file: an error if a row is left unfinished. */
bool edge_rows_finish(const EdgeRows *rows, GError **error);

static inline bool edge_field_is_number(Span field)
{
    for (size_t i = 0; i < field.length; i++)
        if ((unsigned char)(field.data[i] - '0') > 9)
            return false;
    return field.length > 0;
}
