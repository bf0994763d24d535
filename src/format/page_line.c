#include "format/page_line.h"

#include "format/value.h"
#include "store/stream.h"
#include "store/views/view_rows.h"
#include "web/selector/field.h"

/* No comma follows an opening bracket. */
static void separate(GString *out)
{
    const char last = out->str[out->len - 1];
    if (last != '{' && last != '[')
        g_string_append_c(out, ',');
}

static void append_name(GString *out, const char *name)
{
    separate(out);
    escape_json(out, span_of(name));
    g_string_append_c(out, ':');
}

static void append_cell(GString *out, DbRows *row, int column)
{
    const DbValue value = view_cell(row, column);
    if (value_is_missing(&value))
        append_span(out, SPAN("null"));
    else
        value_append(out, &value, escape_json);
}

static void append_columns(GString *out, DbRows *row)
{
    for (int column = 0; column < view_column_count(row); column++) {
        append_name(out, view_column_name(row, column));
        append_cell(out, row, column);
    }
}

static void append_content(GString *out, Db *db, UrlId id)
{
    g_autoptr(DbRows) rows = stream_page_content(db, id);
    if (db_next(db, rows))
        append_columns(out, rows);
}

static void append_matches(GString *out, Db *db, UrlId id, const ExtractField *field)
{
    append_name(out, field->name);
    g_string_append_c(out, '[');
    g_autoptr(DbRows) rows = stream_page_extracts(db, id, field->name);
    while (db_next(db, rows)) {
        separate(out);
        append_cell(out, rows, 0);
    }
    g_string_append_c(out, ']');
}

static void append_extracts(GString *out, Db *db, UrlId id, const GPtrArray *fields)
{
    append_name(out, "extracts");
    g_string_append_c(out, '{');
    for (guint i = 0; i < fields->len; i++)
        append_matches(out, db, id, fields->pdata[i]);
    g_string_append_c(out, '}');
}

void page_line_append(GString *out, Db *db, const Settings *settings, UrlId id)
{
    g_autoptr(DbRows) page = stream_page_fields(db, id);
    if (!db_next(db, page))
        return;
    g_string_append_c(out, '{');
    append_columns(out, page);
    if (settings->content || settings->text)
        append_content(out, db, id);
    if (settings->extracts->len > 0)
        append_extracts(out, db, id, settings->extracts);
    append_span(out, SPAN("}\n"));
}
