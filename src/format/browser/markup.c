#include "format/browser/markup.h"

#include "base/units.h"
#include "format/browser/table.h"
#include "format/escape.h"

typedef struct {
    const char *name;
    const char *label;
    const char *kind; /* its class in style.css */
} Column;

static const Column columns[] = {
    {"page", "Page to edit", "text"},  {"url", "URL", "text"},
    {"target", "Target", "text"},      {"detail", "Detail", "text"},
    {"source", "Linked from", "text"}, {"pages", "Pages", "text"},
    {"errors", "Errors", "number"},    {"warnings", "Warnings", "number"},
};

void markup_text(const Markup *markup, const char *before, const char *text, const char *after)
{
    g_string_append(markup->out, before);
    escape_xml(markup->out, span_of(text));
    g_string_append(markup->out, after);
}

void markup_count(const Markup *markup, const char *before, json_int_t count, const char *after)
{
    markup_text(markup, before, units_count(count).text, after);
}

void markup_url_or_text(const Markup *markup, const char *text)
{
    if (!text)
        return;
    const bool is_url = g_str_has_prefix(text, "https://") || g_str_has_prefix(text, "http://");
    if (!is_url || g_str_has_suffix(text, "…") || strchr(text, ' ')) {
        markup_text(markup, "<bdi>", text, "</bdi>");
        return;
    }
    const bool is_at_home =
        markup->home && g_str_has_prefix(text, markup->home) && text[strlen(markup->home)] == '/';
    markup_text(markup, "<a href=\"", text, "\">");
    markup_text(markup, "", is_at_home ? text + strlen(markup->home) : text, "</a>");
}

/* Returns whether it names all its pages. */
static bool put_page_list(const Markup *markup, const json_t *list)
{
    const json_t *urls = json_object_get(list, "urls");
    const size_t count = json_array_size(urls);
    const json_int_t total = json_count_at(list, "total");
    if (total > 1)
        markup_count(markup, "<b>", total, " pages</b>");
    g_string_append(markup->out, "<ul>");
    for (size_t i = 0; i < count; i++) {
        if (i == TABLE_EXAMPLES)
            markup_count(markup, "</ul><details><summary>", (json_int_t)(count - i),
                         " more</summary><ul>");
        g_string_append(markup->out, "<li>");
        markup_url_or_text(markup, json_string_value(json_array_get(urls, i)));
    }
    g_string_append(markup->out, count > TABLE_EXAMPLES ? "</ul></details>" : "</ul>");
    if ((json_int_t)count < total)
        markup_count(markup, "<i>and ", total - (json_int_t)count, " that are not listed</i>");
    return (json_int_t)count == total;
}

/* Returns whether nothing was left out of it. */
static bool put_row(const Markup *markup, const json_t *cells)
{
    bool is_whole = true;
    g_string_append(markup->out, "\n<tr>");
    for (size_t i = 0; i < json_array_size(cells); i++) {
        const json_t *cell = json_array_get(cells, i);
        g_string_append(markup->out, json_is_integer(cell) ? "<td class=number>" : "<td>");
        if (json_is_object(cell))
            is_whole &= put_page_list(markup, cell);
        else if (json_is_integer(cell))
            markup_count(markup, "", json_integer_value(cell), "");
        else
            markup_url_or_text(markup, json_string_value(cell));
    }
    return is_whole;
}

static void put_headings(const Markup *markup, const json_t *names)
{
    g_string_append(markup->out, "<thead><tr>");
    for (size_t i = 0; i < json_array_size(names); i++)
        for (const Column *column = columns; column < columns + G_N_ELEMENTS(columns); column++)
            if (g_str_equal(column->name, json_string_value(json_array_get(names, i))))
                g_string_append_printf(markup->out, "<th scope=col class=%s>%s", column->kind,
                                       column->label);
    g_string_append(markup->out, "<tbody>");
}

void markup_table(const Markup *markup, const char *name, const json_t *table)
{
    markup_text(markup, "<div class=table data-name=\"", name, "\"><div class=scroller><table>");
    put_headings(markup, json_object_get(table, "columns"));
    const json_t *rows = json_object_get(table, "rows");
    bool has_whole_rows = true;
    for (size_t i = 0; i < json_array_size(rows); i++)
        has_whole_rows &= put_row(markup, json_array_get(rows, i));
    g_string_append(markup->out, "</table></div>");

    const json_int_t shown = (json_int_t)json_array_size(rows);
    const json_int_t total = json_count_at(table, "total");
    if (shown < total || !has_whole_rows) {
        g_string_append(markup->out, "<p class=\"note cut\">");
        if (shown < total) {
            markup_count(markup, "Only the first ", shown, " of ");
            markup_count(markup, "", total, " rows are here. ");
        }
        g_string_append(markup->out, has_whole_rows ? "" : "Some rows do not list every page. ");
        markup_text(markup, "For more: <code>", json_text_at(table, "rest"), "</code></p>");
    }
    g_string_append(markup->out, "</div>\n");
}
