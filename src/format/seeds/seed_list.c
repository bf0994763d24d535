#include "format/seeds/seed_list.h"

#include "base/error.h"
#include "format/input/cells.h"
#include "format/input/text_stream.h"
#include "format/seeds/layout.h"

enum {
    SAMPLE_LINES = 200,
    MAX_SAMPLE_LINES = 20000,
    MAX_SAMPLE_BYTES = 4 << 20
};

struct SeedList {
    TextStream *stream;
    GPtrArray *sample; /* the first lines, which are read twice */
    size_t sample_bytes;
    bool has_layout;
    Layout layout;
    Cells *cells; /* NULL for plain lines */
    int64_t line_number;
    int64_t row_start;
};

static TextStatus extend_sample(SeedList *list, GError **error)
{
    const guint goal = CLAMP(2 * list->sample->len, SAMPLE_LINES, MAX_SAMPLE_LINES);
    Span line;
    while (list->sample->len < goal && list->sample_bytes < MAX_SAMPLE_BYTES) {
        const TextStatus status = text_stream_next(list->stream, &line, error);
        if (status != TEXT_LINE)
            return status;
        g_ptr_array_add(list->sample, span_dup(line));
        list->sample_bytes += line.length;
    }
    return TEXT_LINE;
}

/* The first line that says anything shows best what the file is instead. */
static void refuse_as_no_list(const SeedList *list, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_auto(TypedUrl) url = {0};
    guint read = 0;
    while (!cause && !url.url && read < list->sample->len) {
        const Span entry = layout_plain_entry(span_of(list->sample->pdata[read++]));
        if (entry.length > 0)
            layout_parse_entry(entry, &url, &cause);
    }
    g_autoptr(GString) message = g_string_new("holds no URL or domain");
    if (list->sample->len == MAX_SAMPLE_LINES || list->sample_bytes >= MAX_SAMPLE_BYTES)
        g_string_append_printf(message, " in its first %u lines", list->sample->len);
    if (cause)
        g_string_append_printf(message, "; in line %u, %s", read, cause->message);
    error_set(error, ERROR_USAGE, "%s %s", text_stream_name(list->stream), message->str);
}

static void refuse(const SeedList *list, LayoutVerdict verdict, GError **error)
{
    const char *name = text_stream_name(list->stream);
    if (verdict == LAYOUT_SEVERAL_COLUMNS)
        error_set(error, ERROR_USAGE,
                  "%s has URLs in several columns; head the one to crawl with 'url', or put one "
                  "URL on each line",
                  name);
    else if (verdict == LAYOUT_MAYBE_TABLE)
        error_set(error, ERROR_USAGE,
                  "%s has a '%c' in every line: put the line 'url' first if it is part of the "
                  "URLs, or 'url%cother' if it ends them",
                  name, list->layout.separator, list->layout.separator);
    else
        refuse_as_no_list(list, error);
}

/* A pipe that pauses is judged by what it has given so far, if that holds a URL. */
static TextStatus find_layout(SeedList *list, GError **error)
{
    TextStatus status = TEXT_LINE;
    LayoutVerdict verdict = LAYOUT_UNKNOWN;
    while (status == TEXT_LINE && verdict == LAYOUT_UNKNOWN &&
           list->sample->len < MAX_SAMPLE_LINES && list->sample_bytes < MAX_SAMPLE_BYTES) {
        status = extend_sample(list, error);
        verdict = layout_find(list->sample, &list->layout);
    }
    if (status == TEXT_FAILED || (status == TEXT_BLOCKED && verdict == LAYOUT_UNKNOWN))
        return status;
    if (verdict != LAYOUT_FOUND) {
        refuse(list, verdict, error);
        return TEXT_FAILED;
    }
    list->has_layout = true;
    list->line_number = list->layout.first_line;
    list->cells = list->layout.separator ? cells_new(list->layout.separator, CELLS_LENIENT) : NULL;
    return TEXT_LINE;
}

SeedList *seed_list_open(const char *path, GError **error)
{
    TextStream *stream = text_stream_open(path, error);
    if (!stream)
        return NULL;
    g_autoptr(SeedList) list = g_new0(SeedList, 1);
    list->stream = stream;
    list->sample = g_ptr_array_new_with_free_func(g_free);
    if (text_stream_is_file(stream) && find_layout(list, error) == TEXT_FAILED)
        return NULL;
    return g_steal_pointer(&list);
}

bool seed_list_await(SeedList *list, GError **error)
{
    TextStatus status = TEXT_LINE;
    while (!list->has_layout && (status = find_layout(list, error)) == TEXT_BLOCKED)
        text_stream_wait(list->stream);
    return status != TEXT_FAILED;
}

void seed_list_free(SeedList *list)
{
    text_stream_free(list->stream);
    g_ptr_array_unref(list->sample);
    g_clear_pointer(&list->cells, cells_free);
    g_free(list);
}

static TextStatus next_line(SeedList *list, Span *line, GError **error)
{
    TextStatus status = list->has_layout ? TEXT_LINE : find_layout(list, error);
    if (status != TEXT_LINE)
        return status;
    if (list->line_number < list->sample->len)
        *line = span_of(list->sample->pdata[list->line_number]);
    else
        status = text_stream_next(list->stream, line, error);
    list->line_number += status == TEXT_LINE;
    return status;
}

/* `entry` is empty if the line brings none. */
static bool find_entry(SeedList *list, Span line, Span *entry, GError **error)
{
    const bool starts_row = !list->cells || !cells_within_quotes(list->cells);
    if (starts_row)
        list->row_start = list->line_number;
    if (!list->cells || (starts_row && layout_is_comment(line, list->layout.separator))) {
        *entry = layout_plain_entry(line);
        return true;
    }
    CellRow row;
    const bool good = cells_add_line(list->cells, line, &row, error);
    *entry = cell_at(row, list->layout.column);
    return good;
}

static SeedListStatus blame_row(const SeedList *list, SeedListStatus status, GError **error)
{
    text_stream_blame(list->stream, list->row_start, error);
    return status;
}

SeedListStatus seed_list_next(SeedList *list, TypedUrl *seed, GError **error)
{
    Span line = {0};
    const TextStatus status = next_line(list, &line, error);
    if (status == TEXT_END)
        return !list->cells || cells_finish(list->cells, error)
                   ? SEED_LIST_END
                   : blame_row(list, SEED_LIST_FAILED, error);
    if (status != TEXT_LINE)
        return status == TEXT_BLOCKED ? SEED_LIST_BLOCKED : SEED_LIST_FAILED;

    Span entry;
    if (!find_entry(list, line, &entry, error))
        return blame_row(list, SEED_LIST_FAILED, error);
    if (entry.length == 0)
        return SEED_LIST_NOTHING;
    return layout_parse_entry(entry, seed, error) ? SEED_LIST_SEED
                                                  : blame_row(list, SEED_LIST_BAD, error);
}

int seed_list_fd(const SeedList *list)
{
    return text_stream_fd(list->stream);
}
