#include "format/edges/edge_columns.h"

#include "base/error.h"
#include "format/edges/edge_rows.h"

#define SHOWN_LENGTH 60

/* From here on a spreadsheet rounds what it shows, so two nodes could become one. */
#define LEAST_ROUNDED 1e11

/* Such as 3, 3.0 or 1e+05. */
static bool read_numeral(Span field, double *number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (field.length == 0 || field.length >= sizeof text || !g_ascii_isdigit(field.data[0]))
        return false;
    memcpy(text, field.data, field.length);
    text[field.length] = '\0';
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return *end == '\0' && text[strspn(text, G_CSET_DIGITS ".eE+")] == '\0';
}

static bool is_numeral(Span field)
{
    double number = 0;
    return edge_field_is_number(field) || read_numeral(field, &number);
}

static NameKind kind_of(const Span ends[2])
{
    if (is_numeral(ends[0]) && is_numeral(ends[1]))
        return NAMES_NUMBERS;
    for (size_t i = 0; i < 2; i++)
        if (memmem(ends[i].data, ends[i].length, "://", 3))
            return NAMES_URLS;
    return NAMES_ANY;
}

static bool read_first_row(EdgeColumns *columns, CellRow row, GError **error)
{
    columns->width = row.count;
    columns->header = edge_header_read(row);
    columns->has_header = edge_header_is_whole(columns->header);
    if (columns->has_header)
        return true;
    if (cell_at(row, 0).length == 0 || cell_at(row, 1).length == 0)
        return error_usage(error, "expected a source and a target in the first two fields; a title "
                                  "needs a '#' before it or the header 'source,target' below it");
    if (columns->header.has_source || columns->header.has_target)
        return error_usage(error, "the header has no column '%s'",
                           columns->header.has_source ? "target" : "source");
    return true;
}

/* 7.0 or 1e+05; not 12e4, which may be a name, nor 2.000, which may be two thousand. */
static bool is_spelled_as_real(Span numeral)
{
    const char *point = memchr(numeral.data, '.', numeral.length);
    const bool has_group = point && numeral.data + numeral.length - point == sizeof ".000" - 1;
    return memchr(numeral.data, '+', numeral.length) || (point && !has_group);
}

/* Data frames and spreadsheets write 7 as 7.0 and 100000 as 1e+05, which must not become nodes
 * beside those. Without a header, 007 is 7 too. */
static bool tidy_number(const EdgeColumns *columns, Span *name, DecimalBuffer *buffer,
                        GError **error)
{
    if (edge_field_is_number(*name)) {
        while (!columns->has_header && name->data[0] == '0' && name->length > 1)
            *name = span_slice(*name, 1, name->length);
        return true;
    }
    const int shown = (int)MIN(name->length, SHOWN_LENGTH);
    double number = 0;
    if (read_numeral(*name, &number) && is_spelled_as_real(*name)) {
        if (number >= LEAST_ROUNDED)
            return error_usage(error, "write the node '%.*s' in plain digits", shown, name->data);
        if (number == (double)(int64_t)number) {
            *name = decimal_of((int64_t)number, buffer);
            return true;
        }
    }
    return columns->has_header ||
           error_usage(error,
                       "expected a node's number, but found '%.*s'; names of any kind need the "
                       "header 'source,target'",
                       shown, name->data);
}

/* The mark of a missing value, or a number in other digits or with its thousands marked. */
static bool is_slip(Span name)
{
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("^(-|n/?a|nan|null|none|inf|#n/a|#[a-z/0]+[!?]|\\p{Nd}+|"
                              "[0-9]{1,3}([,.' \\x{A0}\\x{202F}][0-9]{3})+)$",
                              G_REGEX_CASELESS, 0, NULL);
    return g_utf8_validate_len(name.data, name.length, NULL) &&
           g_regex_match_full(pattern, name.data, (gssize)name.length, 0, 0, NULL, NULL);
}

/* Whether "NA" is a node shows only at the end, by whether any other name is a word. */
static void note_name(EdgeColumns *columns, Span name, int64_t line)
{
    if (edge_field_is_number(name)) {
        columns->has_numbers = true;
    } else if (!is_slip(name)) {
        columns->has_words = true;
    } else if (columns->slip_line == 0) {
        columns->slip_line = line;
        g_snprintf(columns->slip, sizeof columns->slip, "%.*s", SPAN_ARGS(name));
    }
}

static bool take_ends(EdgeColumns *columns, Span ends[2], int64_t line, GError **error)
{
    if (++columns->edges == 1)
        columns->kind = kind_of(ends);
    if (columns->edges == 2 && !columns->has_header && columns->kind == NAMES_ANY &&
        kind_of(ends) != NAMES_ANY)
        return error_usage(error,
                           "the row before this is unlike it: if that is a header, name its "
                           "columns 'source' and 'target'; if it is an edge, add that header");
    for (size_t i = 0; i < 2; i++) {
        if (columns->kind == NAMES_NUMBERS &&
            !tidy_number(columns, &ends[i], &columns->respelled[i], error))
            return false;
        if (columns->has_header && !columns->has_words)
            note_name(columns, ends[i], line);
    }
    return true;
}

/* Files that were joined repeat their header. Among words it could as well be an edge. */
static bool repeats_header(const EdgeColumns *columns, CellRow row)
{
    const Span source = row.cells[columns->header.source];
    return columns->has_header && columns->kind != NAMES_ANY && !edge_field_is_number(source) &&
           !memchr(source.data, '/', source.length) && edge_header_is_whole(edge_header_read(row));
}

bool edge_columns_pick(EdgeColumns *columns, CellRow row, int64_t line, Span ends[2],
                       GError **error)
{
    if (columns->width == 0) {
        const bool good = read_first_row(columns, row, error);
        if (!good || columns->has_header)
            return good;
    }
    if (row.count != columns->width)
        return error_usage(error, "expected %zu fields, as in the first row, but found %zu",
                           columns->width, row.count);
    if (repeats_header(columns, row))
        return true;
    ends[0] = row.cells[columns->header.source];
    ends[1] = row.cells[columns->header.target];
    return take_ends(columns, ends, line, error);
}

bool edge_columns_finish(const EdgeColumns *columns, GError **error)
{
    return columns->slip_line == 0 || columns->has_words || !columns->has_numbers ||
           error_usage(error, "'%s' is unlike the other nodes, which are numbers in plain digits",
                       columns->slip);
}
