#include "format/export/table.h"

#include "base/log.h"
#include "format/export/links_table.h"
#include "store/views/view_rows.h"

#define ROWS_BETWEEN_CHECKS 1024

typedef struct {
    Db *db;
    const RowSyntax *syntax;
    Output *output;
    int64_t count;
} Table;

/* Counts a row. False once the output has failed. */
static bool count_row(Table *table)
{
    if (table->count == 0)
        log_step("writing rows");
    log_count(++table->count, 0);
    return table->count % ROWS_BETWEEN_CHECKS != 0 || !output_failed(table->output);
}

static void write_view(Table *table, const char *name)
{
    g_autoptr(ViewRows) view = view_rows_open(table->db, name);
    if (db_has_failed(table->db))
        return;
    g_autoptr(RowWriter) rows = rows_start(table->output, table->syntax, view_rows_columns(view));
    for (const DbValue *cells; (cells = view_rows_next(view)) && count_row(table);)
        rows_write(rows, cells);
}

static void write_links(Table *table)
{
    g_autoptr(LinksTable) links = links_table_open(table->db, table->syntax, table->output);
    while (links_table_write_row(links) && count_row(table))
        continue;
}

int64_t table_export(Db *db, const char *view, const RowSyntax *syntax, Output *output)
{
    Table table = {db, syntax, output, 0};
    log_step("sorting the rows");
    if (g_str_equal(view, "links"))
        write_links(&table);
    else
        write_view(&table, view);
    return table.count;
}
