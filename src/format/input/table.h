/* Reads the rows of a table that a user brings: a seed list, an edge list or a keyword pool.
 *
 * Nothing says how such a file is laid out, so its first lines are kept as a sample. The caller
 * tries layouts on the sample, as often as it likes, and then reads the whole file as a stream:
 *
 *   table_await_sample()
 *   table_find_header(), or table_seek() and table_next_in_sample()
 *   table_seek(), then table_next() until the end
 */
#pragma once

#include "format/input/text_stream.h"

#define TABLE_SAMPLE_MAX_LINES 20000
#define TABLE_SAMPLE_MAX_BYTES ((size_t)4 << 20)

/* Two separators are special; any other means CSV. With both, a word that starts with '#' begins a
 * comment. */
#define TABLE_WHOLE_LINES '\0' /* each line is one cell, without any quotes around it */
#define TABLE_BLANKS ' '       /* runs of spaces and tabs, as in SNAP's files */

#define TABLE_MAX_COLUMNS 3 /* that one kind of table looks for */
#define TABLE_NO_COLUMN SIZE_MAX

/* The cells are trimmed, and valid until the next row is read. */
typedef struct {
    const Span *cells;
    size_t count;
} TableRow;

/* What differs between the kinds of table. */
typedef struct {
    const char *separators; /* those to try, the most trusted first */
    char default_separator; /* for a line that has none of them */
    bool strict_quotes;     /* whether a quote inside an unquoted cell is an error */
    size_t max_mebibytes;   /* of the whole file; 0 for no limit */
    bool (*is_comment)(Span line, char separator);
    /* For each column that is looked for, the headings that name it: the best first, then NULL. */
    const char *const *headings[TABLE_MAX_COLUMNS];
} TableKind;

/* A row, read as a header. */
typedef struct {
    char separator;
    guint line;                        /* from 1 */
    size_t width;                      /* its number of cells */
    size_t filled;                     /* those that are not empty */
    size_t columns[TABLE_MAX_COLUMNS]; /* where each column is, or TABLE_NO_COLUMN */
} TableHeader;

typedef struct TableReader TableReader;

/* "-" is standard input. Errors, here and later, are usage errors that name the file. */
TableReader *table_open(const char *path, const TableKind *kind, GError **error);
void table_free(TableReader *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableReader, table_free)

const TextStream *table_stream(const TableReader *table);

/* Grows the sample to `lines`, or to its limits, without blocking. TEXT_LINE means that it did. */
TextStatus table_extend_sample(TableReader *table, guint lines, GError **error);

/* Blocks until the sample is full or the file has ended. */
bool table_await_sample(TableReader *table, GError **error);

const GPtrArray *table_sample(const TableReader *table); /* of strings */
bool table_sample_is_full(const TableReader *table);

/* Goes to the sample's line `line`, counted from 1, and splits at `separator` from there on. */
void table_seek(TableReader *table, guint line, char separator);

/* The next row that has content, passing over any that is malformed. False at the sample's end. */
bool table_next_in_sample(TableReader *table, TableRow *row);

/* Reads one line, and never blocks. `row` has no cells after a comment, an empty row, or a line
 * that ends inside quotes. */
TextStatus table_next(TableReader *table, TableRow *row, GError **error);

/* Blocks until it has a row with content, or the file has ended or failed. */
TextStatus table_await_row(TableReader *table, TableRow *row, GError **error);

/* The line on which the latest row began. */
int64_t table_line(const TableReader *table);

/* Puts the file's name and that line before the message of `error`, and returns false. */
bool table_blame(const TableReader *table, GError **error);

/* Looks for the kind's headings, in any letter case, in the latest row. */
TableHeader table_read_header(const TableReader *table, TableRow row);

/* Decides whether a row is the header. It may read on in the sample. */
typedef bool TableHeaderTest(TableReader *table, const TableHeader *header);

/* Finds the first of the sample's lines `first` to `last` that passes the test, with any of the
 * kind's separators. */
bool table_find_header(TableReader *table, guint first, guint last, TableHeaderTest *test,
                       TableHeader *header);

/* Empty beyond the row's end, and for TABLE_NO_COLUMN. */
static inline Span table_cell(TableRow row, size_t column)
{
    return column < row.count ? row.cells[column] : SPAN("");
}
