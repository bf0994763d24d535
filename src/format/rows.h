/* A table as CSV, TSV or JSON Lines. Cells are written from left to right, and the last column
 * ends the row. */
#pragma once

#include "format/escape.h"
#include "format/output.h"
#include "store/db/db.h"

typedef struct {
    char separator; /* 0 for one JSON object a row */
    Escape escape;
} RowSyntax;

/* These two are safe to open in a spreadsheet: see escape.h. */
extern const RowSyntax rows_csv;
extern const RowSyntax rows_tsv;
extern const RowSyntax rows_jsonl;

typedef struct RowWriter RowWriter;

/* Writes the header, if the syntax has one. `columns` has at least one name, and ends in NULL. */
RowWriter *rows_start(Output *output, const RowSyntax *syntax, const char *const *columns);
void rows_free(RowWriter *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowWriter, rows_free)

/* A missing value is an empty field, or null. */
void rows_cell(RowWriter *rows, DbValue value);

/* A whole row: one value a column. */
void rows_write(RowWriter *rows, const DbValue *values);

/* For values that recur: rows_encode() appends to `out` what rows_cell() would write in `column`,
 * and rows_encoded() writes such bytes, which stand for the next `cells` cells. */
void rows_encode(const RowWriter *rows, size_t column, DbValue value, GString *out);
void rows_encoded(RowWriter *rows, Span bytes, size_t cells);
