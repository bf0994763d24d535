/* A table, written cell by cell in GitHub's extension of CommonMark. That has no merged cells, so
 * one that spans several is followed by empty ones. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* The cells to the right of this column are joined to it. */
#define GRID_MAX_COLUMNS 256

typedef struct {
    GString *markdown;    /* of the rows so far */
    GString *text;        /* a line for each row, with tabs between its cells */
    size_t header_length; /* of the first row in `markdown`, if it is a header */
    unsigned header_columns;
    unsigned columns; /* of the widest row */
    unsigned column;  /* the next in this row */
    uint32_t row;
    uint32_t taken_until[GRID_MAX_COLUMNS]; /* the first row that no cell from above reaches */
} Grid;

/* The strings must be empty. */
void grid_start(Grid *grid, GString *markdown, GString *text);

/* The caller then appends the cell's content to both strings. */
void grid_start_cell(Grid *grid, unsigned columns, unsigned rows);
void grid_end_row(Grid *grid, bool is_header);

/* Completes the strings. They stay empty if there was no cell. */
void grid_finish(Grid *grid);
