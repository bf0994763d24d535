#include "format/seeds/cells.h"

#include <csv.h>

struct Cells {
    struct csv_parser parser;
    GPtrArray *row;
    size_t pending;
};

static int is_blank(unsigned char c)
{
    return c == ' ';
}

Cells *cells_new(char separator)
{
    Cells *cells = g_new0(Cells, 1);
    csv_init(&cells->parser, CSV_REPALL_NL);
    csv_set_delim(&cells->parser, (unsigned char)separator);
    csv_set_space_func(&cells->parser, is_blank);
    cells->row = g_ptr_array_new_with_free_func(g_free);
    return cells;
}

void cells_free(Cells *cells)
{
    csv_free(&cells->parser);
    g_ptr_array_unref(cells->row);
    g_free(cells);
}

static void end_cell(void *text, size_t length, void *user)
{
    const Cells *cells = user;
    g_ptr_array_add(cells->row, span_dup(span_trim((Span){length > 0 ? text : "", length})));
}

static void end_row(G_GNUC_UNUSED int terminator, void *user)
{
    Cells *cells = user;
    cells->pending = 0;
}

const GPtrArray *cells_add_line(Cells *cells, Span line)
{
    if (cells->pending == 0)
        g_ptr_array_set_size(cells->row, 0);
    cells->pending += line.length + 1;
    csv_parse(&cells->parser, line.data, line.length, end_cell, end_row, cells);
    csv_parse(&cells->parser, "\n", 1, end_cell, end_row, cells);
    return cells->pending == 0 ? cells->row : NULL;
}

size_t cells_pending(const Cells *cells)
{
    return cells->pending;
}
