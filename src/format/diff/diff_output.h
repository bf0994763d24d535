/* The differences between two crawls, for people and for programs. */
#pragma once

#include "format/rows.h"
#include "store/diff/diff.h"

/* By kind, with at most a screenful of each unless it `shows_all`. */
void diff_write_text(const Diff *diff, bool shows_all, Output *output);

/* One row a difference: change, url, old, new, successor. */
void diff_write_rows(const Diff *diff, const RowSyntax *syntax, Output *output);
