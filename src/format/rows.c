#include "format/rows.h"

#include "format/value.h"

const RowSyntax rows_csv = {',', escape_spreadsheet_csv};
const RowSyntax rows_tsv = {'\t', escape_spreadsheet_tsv};
const RowSyntax rows_jsonl = {0, escape_json};

struct RowWriter {
    Output *output;
    Escape escape;
    GString **leads; /* what comes before each column's value */
    Span missing;
    Span row_end;
    size_t column_count;
    size_t column;
    GString *scratch;
};

static GString *lead_of(const RowSyntax *syntax, size_t column, const char *name)
{
    if (syntax->separator)
        return g_string_new_len(&syntax->separator, column > 0);
    GString *lead = g_string_new(column > 0 ? "," : "{");
    syntax->escape(lead, span_of(name));
    return g_string_append_c(lead, ':');
}

RowWriter *rows_start(Output *output, const RowSyntax *syntax, const char *const *columns)
{
    RowWriter *rows = g_new(RowWriter, 1);
    *rows = (RowWriter){
        .output = output,
        .escape = syntax->escape,
        .missing = syntax->separator ? SPAN("") : SPAN("null"),
        .row_end = syntax->separator ? SPAN("\n") : SPAN("}\n"),
        .column_count = g_strv_length((char **)columns),
        .scratch = g_string_new(NULL),
    };
    rows->leads = g_new(GString *, rows->column_count);
    for (size_t i = 0; i < rows->column_count; i++) {
        rows->leads[i] = lead_of(syntax, i, columns[i]);
        if (syntax->separator)
            rows_cell(rows, DB_TEXT(columns[i]));
    }
    return rows;
}

void rows_free(RowWriter *rows)
{
    for (size_t i = 0; i < rows->column_count; i++)
        g_string_free(rows->leads[i], TRUE);
    g_free(rows->leads);
    g_string_free(rows->scratch, TRUE);
    g_free(rows);
}

static inline void encode(const RowWriter *rows, size_t column, const DbValue *value, GString *out)
{
    append_span(out, span_of_string(rows->leads[column]));
    if (value_is_missing(value))
        append_span(out, rows->missing);
    else
        value_append(out, value, rows->escape);
}

void rows_encode(const RowWriter *rows, size_t column, DbValue value, GString *out)
{
    encode(rows, column, &value, out);
}

static void advance(RowWriter *rows, size_t cells)
{
    rows->column += cells;
    if (rows->column == rows->column_count) {
        output_write(rows->output, rows->row_end);
        rows->column = 0;
    }
}

void rows_encoded(RowWriter *rows, Span bytes, size_t cells)
{
    output_write(rows->output, bytes);
    advance(rows, cells);
}

void rows_cell(RowWriter *rows, DbValue value)
{
    output_write(rows->output, span_of_string(rows->leads[rows->column]));
    if (value.type == SQLITE_INTEGER) {
        output_integer(rows->output, value.integer);
    } else if (value_is_missing(&value)) {
        output_write(rows->output, rows->missing);
    } else {
        value_append(g_string_truncate(rows->scratch, 0), &value, rows->escape);
        output_write(rows->output, span_of_string(rows->scratch));
    }
    advance(rows, 1);
}

void rows_write(RowWriter *rows, const DbValue *values)
{
    for (size_t i = 0; i < rows->column_count; i++)
        rows_cell(rows, values[i]);
}
