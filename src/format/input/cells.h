/* Splits lines into cells, by libcsv. A quoted cell may go on over several lines. */
#pragma once

#include "base/span.h"

/* Each cell is trimmed and NUL-terminated. */
typedef struct {
    const Span *cells;
    size_t count; /* 0 after an empty line, or one that ends within quotes */
} CellRow;

typedef enum {
    CELLS_LENIENT, /* a quote within a cell is part of it */
    CELLS_STRICT,  /* it is an error */
} CellsMode;

typedef struct Cells Cells;

Cells *cells_new(char separator, CellsMode mode);
void cells_free(Cells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cells, cells_free)

/* `row` gets the row that this line ends, valid until the next call. A row may be as long as a
 * line of a TextStream. */
bool cells_add_line(Cells *cells, Span line, CellRow *row, GError **error);

bool cells_within_quotes(const Cells *cells);

/* At the end of the file: an error if a row is left unfinished. */
bool cells_finish(const Cells *cells, GError **error);

/* Empty beyond the row's end. */
static inline Span cell_at(CellRow row, size_t place)
{
    return place < row.count ? row.cells[place] : SPAN("");
}
