#include "format/browser/table.h"

#include "format/browser/document.h"
#include "store/views/view_rows.h"

enum {
    MAX_BYTES = 200 << 10,
    MAX_TEXT_BYTES = 2000
};

struct Table {
    json_t *columns;
    json_t *rows;
    int64_t total;
    size_t bytes;
};

Table *table_new(const char *const *columns)
{
    Table *table = g_new(Table, 1);
    *table = (Table){.columns = json_array(), .rows = json_array()};
    for (; *columns; columns++)
        json_array_append_new(table->columns, json_string(*columns));
    return table;
}

bool table_wants_row(Table *table)
{
    return table->total++ < REPORT_QUERY_ROWS && table->bytes < MAX_BYTES;
}

void table_add(Table *table, json_t *cells)
{
    g_autoptr(GString) text = document_json(cells);
    table->bytes += text->len;
    json_array_append_new(table->rows, cells);
}

json_t *table_command(Db *db, const char *rest)
{
    g_autofree char *name = g_filename_display_basename(db_path(db));
    g_autofree char *file = g_shell_quote(name);
    if (report_query_rest_is_query(rest))
        return json_sprintf("sqlite3 -csv %s \"%s\"", file, rest);
    return json_sprintf("evcrawl %s --db %s", rest, file);
}

json_t *table_pack(json_t *columns, json_t *rows, int64_t total, Db *db, const char *rest)
{
    return json_pack("{so so sI so}", "columns", columns, "rows", rows, "total", (json_int_t)total,
                     "rest", rest ? table_command(db, rest) : json_null());
}

json_t *table_finish(Table *table, Db *db, const char *rest)
{
    json_t *json = table_pack(table->columns, table->rows, table->total, db, rest);
    g_free(table);
    return json;
}

json_t *table_page_list(json_t *urls, size_t total)
{
    return json_pack("{so sI}", "urls", urls, "total", (json_int_t)total);
}

json_t *table_text(Span text)
{
    if (!text.data)
        return json_null();
    size_t length = MIN(text.length, MAX_TEXT_BYTES);
    while (length > 0 && length < text.length && (text.data[length] & 0xC0) == 0x80)
        length--;
    if (length == text.length && g_utf8_validate_len(text.data, length, NULL))
        return json_stringn_nocheck(text.data, length);
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)length);
    return json_sprintf("%s%s", valid, length < text.length ? "…" : "");
}

json_t *table_url(Db *db, UrlId id)
{
    g_autofree char *url = report_query_url(db, id);
    return table_text(span_of(url));
}

static json_t *cell_json(DbValue value)
{
    switch (value.type) {
    case SQLITE_NULL:
        return json_null();
    case SQLITE_INTEGER:
        return json_integer(value.integer);
    case SQLITE_FLOAT:
        return json_real(value.real);
    default:
        return table_text(value.bytes);
    }
}

json_t *table_of_query(Db *db, const ReportQuery *query, int64_t number)
{
    g_autoptr(DbRows) rows = report_query_rows(db, query, number);
    g_auto(GStrv) columns = report_query_columns(rows);
    Table *table = table_new((const char *const *)columns);
    while (db_next(db, rows)) {
        if (!table_wants_row(table))
            continue;
        json_t *cells = json_array();
        for (int column = 0; columns[column]; column++)
            json_array_append_new(cells, cell_json(view_cell(rows, column)));
        table_add(table, cells);
    }
    if (query->count && table->total == REPORT_QUERY_ROWS)
        table->total = report_query_count(db, query, number);
    return table_finish(table, db, query->rest);
}

json_t *table_of_each_query(Db *db, const ReportQuery *queries, int64_t number)
{
    json_t *tables = json_object();
    for (const ReportQuery *query = queries; query->name; query++)
        json_object_set_new(tables, query->name, table_of_query(db, query, number));
    return tables;
}
