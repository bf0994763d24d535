#include "format/seeds/seed_list.h"

#include "base/error.h"
#include "format/seeds/cells.h"
#include "format/seeds/layout.h"
#include "format/seeds/text_stream.h"

#include <inttypes.h>
#include <poll.h>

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
    const guint goal = MAX(SAMPLE_LINES, 2 * list->sample->len);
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
        error_set(error, ERROR_USAGE,
                  verdict == LAYOUT_UNKNOWN
                      ? "%s holds no URL or domain"
                      : "%s has URLs in several columns; head the one to crawl with 'url'",
                  text_stream_name(list->stream));
        return TEXT_FAILED;
    }
    list->has_layout = true;
    list->line_number = list->layout.first_line;
    list->cells = list->layout.separator ? cells_new(list->layout.separator) : NULL;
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
        poll(&(struct pollfd){.fd = text_stream_fd(list->stream), .events = POLLIN}, 1, -1);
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

/* Empty if the line brings none. */
static Span entry_of(SeedList *list, Span line)
{
    const bool starts_row = !list->cells || cells_pending(list->cells) == 0;
    if (starts_row)
        list->row_start = list->line_number;
    if (!list->cells || (starts_row && layout_is_comment(line, list->layout.separator)))
        return layout_plain_entry(line);
    const GPtrArray *row = cells_add_line(list->cells, line);
    return row && list->layout.column < row->len ? span_of(row->pdata[list->layout.column])
                                                 : SPAN("");
}

static bool has_open_quote(const SeedList *list, TextStatus status, GError **error)
{
    const size_t pending = list->cells ? cells_pending(list->cells) : 0;
    if (status == TEXT_FAILED || pending <= (status == TEXT_END ? 0 : TEXT_STREAM_MAX_LINE))
        return false;
    error_set(error, ERROR_USAGE, "%s, line %" PRId64 ": a quote is opened and never closed",
              text_stream_name(list->stream), list->row_start);
    return true;
}

SeedListStatus seed_list_next(SeedList *list, TypedUrl *seed, GError **error)
{
    Span entry = {0};
    while (entry.length == 0) {
        Span line = {0};
        const TextStatus status = next_line(list, &line, error);
        if (has_open_quote(list, status, error) || status == TEXT_FAILED)
            return SEED_LIST_FAILED;
        if (status != TEXT_LINE)
            return status == TEXT_END ? SEED_LIST_END : SEED_LIST_BLOCKED;
        entry = entry_of(list, line);
    }
    if (layout_parse_entry(entry, seed, error))
        return SEED_LIST_SEED;
    g_prefix_error(error, "%s, line %" PRId64 ": ", text_stream_name(list->stream),
                   list->row_start);
    return SEED_LIST_BAD;
}

int seed_list_fd(const SeedList *list)
{
    return text_stream_fd(list->stream);
}
