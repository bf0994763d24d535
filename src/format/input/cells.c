#include "format/input/cells.h"

#include "base/error.h"
#include "format/input/text_stream.h"

#include <csv.h>

struct Cells {
    struct csv_parser parser;
    GString *text; /* of the row's cells, each with its NUL */
    Span *spans;   /* only their lengths until the row ends, since `text` may move */
    size_t count;
    size_t capacity;
    size_t pending; /* bytes read of a row that has not ended */
};

Cells *cells_new(char separator, CellsMode mode)
{
    Cells *cells = g_new0(Cells, 1);
    csv_init(&cells->parser, CSV_REPALL_NL | (mode == CELLS_STRICT ? CSV_STRICT : 0));
    csv_set_delim(&cells->parser, (unsigned char)separator);
    cells->text = g_string_new(NULL);
    return cells;
}

void cells_free(Cells *cells)
{
    csv_free(&cells->parser);
    g_string_free(cells->text, TRUE);
    g_free(cells->spans);
    g_free(cells);
}

static void end_cell(void *bytes, size_t length, void *user)
{
    Cells *cells = user;
    if (cells->count == cells->capacity) {
        cells->capacity = 2 * cells->capacity + 1;
        cells->spans = g_renew(Span, cells->spans, cells->capacity);
    }
    const Span cell = span_trim((Span){length > 0 ? bytes : "", length});
    cells->spans[cells->count++].length = cell.length;
    g_string_append_len(cells->text, cell.data, (gssize)cell.length);
    g_string_append_c(cells->text, '\0');
}

static void end_row(G_GNUC_UNUSED int terminator, void *user)
{
    Cells *cells = user;
    cells->pending = 0;
    const char *text = cells->text->str;
    for (size_t i = 0; i < cells->count; i++) {
        cells->spans[i].data = text;
        text += cells->spans[i].length + 1;
    }
}

static bool parse(Cells *cells, Span text)
{
    return csv_parse(&cells->parser, text.data, text.length, end_cell, end_row, cells) ==
           text.length;
}

bool cells_add_line(Cells *cells, Span line, CellRow *row, GError **error)
{
    *row = (CellRow){0};
    if (cells->pending == 0) {
        g_string_truncate(cells->text, 0);
        cells->count = 0;
    }
    if (cells->pending + line.length > TEXT_STREAM_MAX_LINE)
        return error_usage(error, "a quote is not closed within 1 MiB");
    cells->pending += line.length + 1;
    if (!parse(cells, line) || !parse(cells, SPAN("\n")))
        return error_usage(error, "a quote is out of place; in CSV it encloses a whole field");
    if (cells->pending == 0)
        *row = (CellRow){cells->spans, cells->count};
    return true;
}

bool cells_within_quotes(const Cells *cells)
{
    return cells->pending > 0;
}

bool cells_finish(const Cells *cells, GError **error)
{
    return cells->pending == 0 || error_usage(error, "a quote is opened and never closed");
}
