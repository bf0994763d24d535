#include "format/edges/edge_layout.h"

#include "base/error.h"

#define HEADER_WITHIN_LINES 50
#define MAX_FIELDS 256

/* As Gephi, SNAP, Neo4j and the reports of site crawlers have them. */
static const char *const source_headings[] = {
    "source", "from", "src", "source_id", "FromNodeId", "# FromNodeId", ":START_ID", NULL};
static const char *const target_headings[] = {"target",    "destination", "to",      "dst",
                                              "target_id", "ToNodeId",    ":END_ID", NULL};

/* In CSV a name may start with '#', as in "#tag,hub", so a comment needs a space after it. */
static bool is_comment(Span line, char separator)
{
    return span_has_prefix(line, separator == TABLE_BLANKS ? SPAN("%") : SPAN("# "));
}

static const TableKind edge_list_kind = {
    .separators = "\t,;",
    .default_separator = TABLE_BLANKS,
    .strict_quotes = true,
    .is_comment = is_comment,
    .headings = {[EDGE_SOURCE] = source_headings, [EDGE_TARGET] = target_headings},
};

bool edge_layout_names_both_ends(const TableHeader *header)
{
    return header->columns[EDGE_SOURCE] != TABLE_NO_COLUMN &&
           header->columns[EDGE_TARGET] != TABLE_NO_COLUMN;
}

/* A title such as "Links from A to B" has the words of a header, but not the width of the rows. */
static bool is_header(TableReader *table, const TableHeader *header)
{
    TableRow next;
    return edge_layout_names_both_ends(header) &&
           (!table_next_in_sample(table, &next) || next.count == header->width);
}

/* What stands above the header is skipped as a title, so it must not look like an edge. */
static bool check_title(TableReader *table, guint first_line, const TableHeader *header,
                        GError **error)
{
    table_seek(table, first_line, header->separator);
    for (TableRow row; table_next_in_sample(table, &row) && table_line(table) < header->line;) {
        if (row.count != header->width || row.cells[header->columns[EDGE_SOURCE]].length == 0 ||
            row.cells[header->columns[EDGE_TARGET]].length == 0)
            continue;
        error_set(error, ERROR_USAGE,
                  "this looks like a header, but line %d above it like an edge; begin the file "
                  "with its header",
                  (int)table_line(table));
        return text_stream_blame(table_stream(table), header->line, error);
    }
    return true;
}

/* `words` is the line, split at blanks. */
static char separator_of(const char *line, TableRow words)
{
    if (span_is_digits(table_cell(words, 0)) && span_is_digits(table_cell(words, 1)))
        return TABLE_BLANKS;
    if (strchr(line, '\t'))
        return '\t';
    for (bool quoted = false; *line; line++) {
        quoted ^= *line == '"';
        if (!quoted && (*line == ',' || *line == ';'))
            return *line;
    }
    return TABLE_BLANKS;
}

bool edge_layout_read_first_row(const TableReader *table, TableRow row, TableHeader *header,
                                GError **error)
{
    *header = table_read_header(table, row);
    const bool has_source = header->columns[EDGE_SOURCE] != TABLE_NO_COLUMN;
    if (row.count > MAX_FIELDS)
        return error_usage(error, "the line has more than %d fields", MAX_FIELDS);
    if (edge_layout_names_both_ends(header))
        return true;
    if (table_cell(row, 0).length == 0 || table_cell(row, 1).length == 0)
        return error_usage(error, "expected a source and a target in the first two fields; a title "
                                  "needs a '#' before it or the header 'source,target' below it");
    if (has_source || header->columns[EDGE_TARGET] != TABLE_NO_COLUMN)
        return error_usage(error, "the header has no column '%s'",
                           has_source ? "target" : "source");
    *header = (TableHeader){.width = row.count, .columns = {0, 1}};
    return true;
}

/* Sets the line and the separator of `start` to those of the header, or else of the first row. */
static bool find_start(TableReader *table, TableHeader *start, GError **error)
{
    const GPtrArray *lines = table_sample(table);
    if (lines->len > 0 && g_str_has_prefix(lines->pdata[0], "%%MatrixMarket")) {
        error_set(error, ERROR_USAGE,
                  "this is a Matrix Market file; remove its comments and the line of sizes to make "
                  "it an edge list");
        return text_stream_blame(table_stream(table), 1, error);
    }
    TableRow words;
    table_seek(table, 1, TABLE_BLANKS);
    if (!table_next_in_sample(table, &words)) {
        *start = (TableHeader){.separator = TABLE_BLANKS, .line = 1};
        return true;
    }
    const guint first_line = (guint)table_line(table);
    const char separator = separator_of(lines->pdata[first_line - 1], words);
    if (table_find_header(table, first_line, HEADER_WITHIN_LINES, is_header, start))
        return check_title(table, first_line, start, error);
    *start = (TableHeader){.separator = separator, .line = first_line};
    return true;
}

TableReader *edge_layout_open(const char *path, GError **error)
{
    g_autoptr(TableReader) table = table_open(path, &edge_list_kind, error);
    TableHeader start = {0};
    if (!table || !table_await_sample(table, error) || !find_start(table, &start, error))
        return NULL;
    table_seek(table, start.line, start.separator);
    return g_steal_pointer(&table);
}
