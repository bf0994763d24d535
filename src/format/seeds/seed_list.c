#include "format/seeds/seed_list.h"

#include "base/error.h"
#include "format/seeds/url_column.h"

/* The sample doubles from here until it holds a URL. */
#define FIRST_SAMPLE_LINES 200

struct SeedList {
    TableReader *table;
    bool has_column;
    UrlColumn urls;
};

/* The first line with content shows best what the file is instead. */
static void refuse_as_no_list(TableReader *table, GError **error)
{
    g_autoptr(GString) message = g_string_new("holds no URL or domain");
    if (table_sample_is_full(table))
        g_string_append_printf(message, " in its first %u lines", table_sample(table)->len);
    g_autoptr(GError) cause = NULL;
    g_auto(TypedUrl) url = {0};
    TableRow row;
    table_seek(table, 1, TABLE_WHOLE_LINES);
    if (table_next_in_sample(table, &row) && !url_column_parse_cell(row.cells[0], &url, &cause))
        g_string_append_printf(message, "; in line %d, %s", (int)table_line(table), cause->message);
    error_set(error, ERROR_USAGE, "%s %s", text_stream_name(table_stream(table)), message->str);
}

static void refuse(const SeedList *list, UrlColumnVerdict verdict, GError **error)
{
    const char *name = text_stream_name(table_stream(list->table));
    if (verdict == URL_COLUMN_SEVERAL)
        error_set(error, ERROR_USAGE,
                  "%s has URLs in several columns; head the one to crawl with 'url', or put one "
                  "URL on each line",
                  name);
    else if (verdict == URL_COLUMN_AMBIGUOUS)
        error_set(error, ERROR_USAGE,
                  "%s has a '%c' in every line: put the line 'url' first if it is part of the "
                  "URLs, or 'url%cother' if it ends them",
                  name, list->urls.separator, list->urls.separator);
    else
        refuse_as_no_list(list->table, error);
}

/* A pipe that pauses is judged by what it has given so far, if that holds a URL. TEXT_LINE means
 * that the column is known. */
static TextStatus find_column(SeedList *list, GError **error)
{
    TextStatus status = TEXT_LINE;
    UrlColumnVerdict verdict = URL_COLUMN_NONE;
    while (status == TEXT_LINE && verdict == URL_COLUMN_NONE &&
           !table_sample_is_full(list->table)) {
        const guint lines = MAX(2 * table_sample(list->table)->len, FIRST_SAMPLE_LINES);
        status = table_extend_sample(list->table, lines, error);
        verdict = url_column_find(list->table, &list->urls);
    }
    if (status == TEXT_FAILED || (status == TEXT_BLOCKED && verdict == URL_COLUMN_NONE))
        return status;
    if (verdict != URL_COLUMN_FOUND) {
        refuse(list, verdict, error);
        return TEXT_FAILED;
    }
    list->has_column = true;
    table_seek(list->table, list->urls.header_line + 1, list->urls.separator);
    return TEXT_LINE;
}

SeedList *seed_list_open(const char *path, GError **error)
{
    TableReader *table = table_open(path, &seed_list_kind, error);
    if (!table)
        return NULL;
    g_autoptr(SeedList) list = g_new0(SeedList, 1);
    list->table = table;
    if (text_stream_is_file(table_stream(table)) && find_column(list, error) == TEXT_FAILED)
        return NULL;
    return g_steal_pointer(&list);
}

bool seed_list_await(SeedList *list, GError **error)
{
    TextStatus status = TEXT_LINE;
    while (!list->has_column && (status = find_column(list, error)) == TEXT_BLOCKED)
        text_stream_wait(table_stream(list->table));
    return status != TEXT_FAILED;
}

void seed_list_free(SeedList *list)
{
    table_free(list->table);
    g_free(list);
}

SeedListStatus seed_list_next(SeedList *list, TypedUrl *seed, GError **error)
{
    TableRow row = {0};
    TextStatus status = list->has_column ? TEXT_LINE : find_column(list, error);
    if (status == TEXT_LINE)
        status = table_next(list->table, &row, error);
    if (status == TEXT_END)
        return SEED_LIST_END;
    if (status != TEXT_LINE)
        return status == TEXT_BLOCKED ? SEED_LIST_BLOCKED : SEED_LIST_FAILED;

    const Span cell = table_cell(row, list->urls.column);
    if (cell.length == 0)
        return SEED_LIST_NOTHING;
    if (url_column_parse_cell(cell, seed, error))
        return SEED_LIST_SEED;
    table_blame(list->table, error);
    return SEED_LIST_BAD;
}

int seed_list_fd(const SeedList *list)
{
    return text_stream_fd(table_stream(list->table));
}
