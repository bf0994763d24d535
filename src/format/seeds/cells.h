/* Splits lines into cells, by libcsv. A quoted cell may go on over several lines. */
#pragma once

#include "base/span.h"

typedef struct Cells Cells;

Cells *cells_new(char separator);
void cells_free(Cells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cells, cells_free)

/* The trimmed cells of the row that this line ends, valid until the next call; NULL if the row goes
 * on. */
const GPtrArray *cells_add_line(Cells *cells, Span line);

/* How many bytes an unfinished row has taken so far. */
size_t cells_pending(const Cells *cells);
