#include "store/views/view_rows.h"

#include "store/url_index.h"

struct ViewRows {
    Db *db;
    GStrv columns;
    int column_count;
    DbRows *query;
    DbValue *cells;
};

static GStrv first_column(Db *db, DbRows *rows)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    while (db_next(db, rows))
        g_strv_builder_add(texts, db_text(rows, 0).data);
    return g_strv_builder_end(texts);
}

/* Public views have plural names, and private ones singular. */
GStrv view_names(Db *db)
{
    g_autoptr(DbRows) rows = db_query(
        db, "SELECT name FROM sqlite_schema WHERE type = 'view' AND name GLOB '*s' ORDER BY name",
        DB_NO_ARGS);
    return first_column(db, rows);
}

static GStrv columns_of(Db *db, const char *view)
{
    g_autoptr(DbRows) rows =
        db_query(db, "SELECT name FROM pragma_table_info(?) ORDER BY cid", DB_ARGS(DB_TEXT(view)));
    return first_column(db, rows);
}

/* A leading id is left out of the order, since ids depend on the order of the crawl. */
static const char *sorted_query(const char *view, GStrv columns)
{
    const guint first = g_strcmp0(columns[0], "id") == 0 ? 2 : 1;
    g_autoptr(GString) sql = g_string_new(view);
    g_string_replace(sql, "\"", "\"\"", 0);
    g_string_prepend(sql, "SELECT * FROM \"");
    g_string_append_printf(sql, "\" ORDER BY %u", first);
    for (guint column = first + 1; column <= g_strv_length(columns); column++)
        g_string_append_printf(sql, ", %u", column);
    return g_intern_string(sql->str);
}

ViewRows *view_rows_open(Db *db, const char *view)
{
    ViewRows *rows = g_new0(ViewRows, 1);
    rows->db = db;
    /* A view may look rows up all over a table, and SQLite sorts in as much memory as this. */
    db_script(db, "PRAGMA cache_size = -10240");
    rows->columns = columns_of(db, view);
    rows->column_count = (int)g_strv_length(rows->columns);
    rows->query =
        g_str_equal(view, "pages")
            ? url_index_query_sorted(db, "SELECT p.* FROM sorted s CROSS JOIN pages p USING (id)")
            : db_query(db, sorted_query(view, rows->columns), DB_NO_ARGS);
    rows->cells = g_new(DbValue, rows->column_count);
    return rows;
}

void view_rows_free(ViewRows *rows)
{
    db_rows_end(rows->query);
    g_strfreev(rows->columns);
    g_free(rows->cells);
    g_free(rows);
}

const char *const *view_rows_columns(const ViewRows *rows)
{
    return (const char *const *)rows->columns;
}

const DbValue *view_rows_next(ViewRows *rows)
{
    if (!db_next(rows->db, rows->query))
        return NULL;
    for (int column = 0; column < rows->column_count; column++)
        rows->cells[column] = view_cell(rows->query, column);
    return rows->cells;
}

/* Asking the value is cheaper than asking the statement each time, and safe on one thread. */
DbValue view_cell(DbRows *rows, int column)
{
    sqlite3_value *value = sqlite3_column_value(rows, column);
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL:
        return DB_NULL;
    case SQLITE_INTEGER:
        return DB_INT(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
        return DB_REAL(sqlite3_value_double(value));
    default:
        break;
    }
    const char *data = (const char *)sqlite3_value_text(value);
    const Span text = {data, (size_t)sqlite3_value_bytes(value)};
    return DB_SPAN(text);
}

int view_column_count(DbRows *rows)
{
    return sqlite3_column_count(rows);
}

const char *view_column_name(DbRows *rows, int column)
{
    return sqlite3_column_name(rows, column);
}
