#include "format/edges/edge_rows.h"

#include "base/error.h"

struct EdgeRows {
    bool knows_syntax;
    Cells *csv; /* NULL for SNAP's */
    Span words[EDGE_ROW_MAX_FIELDS + 1];
};

EdgeRows *edge_rows_new(void)
{
    return g_new0(EdgeRows, 1);
}

void edge_rows_free(EdgeRows *rows)
{
    g_clear_pointer(&rows->csv, cells_free);
    g_free(rows);
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_comment(Span line)
{
    return line.length > 0 && (line.data[0] == '#' || line.data[0] == '%');
}

/* Stops at one word more than a row may have. */
static CellRow split_at_blanks(EdgeRows *rows, Span line)
{
    const char *const end = line.data + line.length;
    size_t count = 0;
    for (const char *at = line.data; at < end && count < G_N_ELEMENTS(rows->words); at++) {
        if (is_blank(*at))
            continue;
        if (*at == '#')
            break;
        const char *start = at;
        while (at < end && (*at > ' ' || !is_blank(*at)))
            at++;
        rows->words[count++] = (Span){start, (size_t)(at - start)};
    }
    return (CellRow){rows->words, count};
}

/* 0 for white space. */
static char separator_of(Span line, CellRow words)
{
    if (edge_field_is_number(cell_at(words, 0)) && edge_field_is_number(cell_at(words, 1)))
        return 0;
    if (memchr(line.data, '\t', line.length))
        return '\t';
    bool quoted = false;
    for (size_t i = 0; i < line.length; i++) {
        quoted ^= line.data[i] == '"';
        if (!quoted && (line.data[i] == ',' || line.data[i] == ';'))
            return line.data[i];
    }
    return 0;
}

static bool choose_syntax(EdgeRows *rows, Span line, GError **error)
{
    if (span_has_prefix(line, SPAN("%%MatrixMarket")))
        return error_usage(error, "this is a Matrix Market file; remove its comments and the line "
                                  "of sizes to make it an edge list");
    const Span trimmed = span_trim(line);
    rows->knows_syntax = trimmed.length > 0 && !is_comment(trimmed);
    const char separator = rows->knows_syntax ? separator_of(line, split_at_blanks(rows, line)) : 0;
    rows->csv = separator ? cells_new(separator, CELLS_STRICT) : NULL;
    return true;
}

static bool is_empty(CellRow row)
{
    for (size_t i = 0; i < row.count; i++)
        if (row.cells[i].length > 0)
            return false;
    return true;
}

/* Within CSV a name may start with '#', so a comment needs a space after it. */
static bool split_csv(Cells *csv, Span line, CellRow *row, GError **error)
{
    if (span_has_prefix(line, SPAN("# ")) && !cells_within_quotes(csv))
        return true;
    if (!cells_add_line(csv, line, row, error))
        return false;
    if (is_empty(*row))
        row->count = 0;
    return true;
}

bool edge_rows_split(EdgeRows *rows, Span line, CellRow *row, GError **error)
{
    *row = (CellRow){0};
    if (!rows->knows_syntax && !choose_syntax(rows, line, error))
        return false;
    if (rows->csv && !split_csv(rows->csv, line, row, error))
        return false;
    if (rows->knows_syntax && !rows->csv && !is_comment(line))
        *row = split_at_blanks(rows, line);
    return row->count <= EDGE_ROW_MAX_FIELDS ||
           error_usage(error, "the line has more than %d fields", EDGE_ROW_MAX_FIELDS);
}

bool edge_rows_within_quotes(const EdgeRows *rows)
{
    return rows->csv && cells_within_quotes(rows->csv);
}

bool edge_rows_finish(const EdgeRows *rows, GError **error)
{
    return !rows->csv || cells_finish(rows->csv, error);
}
