#include "web/markdown/grid.h"

void grid_start(Grid *grid, GString *markdown, GString *text)
{
    *grid = (Grid){.markdown = markdown, .text = text};
}

static void open_column(Grid *grid)
{
    g_string_append(grid->markdown, grid->column > 0 ? " | " : "| ");
    if (grid->column > 0)
        g_string_append_c(grid->text, '\t');
    grid->column++;
}

void grid_start_cell(Grid *grid, unsigned columns, unsigned rows)
{
    if (grid->column == 0 && grid->row > 0) {
        g_string_append_c(grid->markdown, '\n');
        g_string_append_c(grid->text, '\n');
    }
    while (grid->column < GRID_MAX_COLUMNS && grid->taken_until[grid->column] > grid->row)
        open_column(grid);
    if (grid->column == GRID_MAX_COLUMNS) {
        g_string_append_c(grid->markdown, ' ');
        g_string_append_c(grid->text, ' ');
        return;
    }
    for (unsigned i = grid->column; i < MIN(grid->column + columns, GRID_MAX_COLUMNS); i++)
        grid->taken_until[i] = grid->row + rows;
    open_column(grid);
}

void grid_end_row(Grid *grid, bool is_header)
{
    if (grid->column == 0)
        return;
    g_string_append(grid->markdown, " |");
    if (grid->row == 0 && is_header) {
        grid->header_length = grid->markdown->len;
        grid->header_columns = grid->column;
    }
    grid->columns = MAX(grid->columns, grid->column);
    grid->column = 0;
    grid->row++;
}

/* The header sets the table's width, so it is filled up to the widest row. A table that has no
 * header gets an empty one. */
void grid_finish(Grid *grid)
{
    if (grid->row == 0)
        return;
    g_autoptr(GString) head = g_string_new(grid->header_columns > 0 ? "" : "|");
    for (unsigned i = grid->header_columns; i < grid->columns; i++)
        g_string_append(head, "  |");
    g_string_append(head, "\n|");
    for (unsigned i = 0; i < grid->columns; i++)
        g_string_append(head, " --- |");
    if (grid->header_columns == 0)
        g_string_append_c(head, '\n');
    g_string_insert(grid->markdown, (gssize)grid->header_length, head->str);
}
