#include "format/input/table.h"

#include "base/error.h"

#include <csv.h>

struct TableReader {
    const TableKind *kind;
    TextStream *stream;
    GPtrArray *sample;
    size_t sample_bytes;

    char separator;
    int64_t lines_read;
    int64_t row_line;

    struct csv_parser csv;
    size_t open_bytes; /* read so far of a CSV row that has not ended */
    GString *text;     /* the cells of a CSV row, one after another */
    Span *cells;
    size_t count;
    size_t capacity;
};

TableReader *table_open(const char *path, const TableKind *kind, GError **error)
{
    TextStream *stream = text_stream_open(path, kind->max_mebibytes, error);
    if (!stream)
        return NULL;
    TableReader *table = g_new0(TableReader, 1);
    table->kind = kind;
    table->stream = stream;
    table->sample = g_ptr_array_new_with_free_func(g_free);
    table->text = g_string_new(NULL);
    csv_init(&table->csv, CSV_REPALL_NL | (kind->strict_quotes ? CSV_STRICT : 0));
    return table;
}

void table_free(TableReader *table)
{
    text_stream_free(table->stream);
    g_ptr_array_unref(table->sample);
    csv_free(&table->csv);
    g_string_free(table->text, TRUE);
    g_free(table->cells);
    g_free(table);
}

const TextStream *table_stream(const TableReader *table)
{
    return table->stream;
}

const GPtrArray *table_sample(const TableReader *table)
{
    return table->sample;
}

bool table_sample_is_full(const TableReader *table)
{
    return table->sample->len == TABLE_SAMPLE_MAX_LINES ||
           table->sample_bytes >= TABLE_SAMPLE_MAX_BYTES;
}

TextStatus table_extend_sample(TableReader *table, guint lines, GError **error)
{
    while (table->sample->len < lines && !table_sample_is_full(table)) {
        Span line;
        const TextStatus status = text_stream_next(table->stream, &line, error);
        if (status != TEXT_LINE)
            return status;
        g_ptr_array_add(table->sample, span_dup(line));
        table->sample_bytes += line.length;
    }
    return TEXT_LINE;
}

bool table_await_sample(TableReader *table, GError **error)
{
    TextStatus status;
    while ((status = table_extend_sample(table, TABLE_SAMPLE_MAX_LINES, error)) == TEXT_BLOCKED)
        text_stream_wait(table->stream);
    return status != TEXT_FAILED;
}

static void drop_open_row(TableReader *table)
{
    csv_fini(&table->csv, NULL, NULL, NULL);
    table->open_bytes = 0;
}

void table_seek(TableReader *table, guint line, char separator)
{
    drop_open_row(table);
    csv_set_delim(&table->csv, (unsigned char)separator);
    table->separator = separator;
    table->lines_read = line - 1;
}

static void add_cell(TableReader *table, Span cell)
{
    if (table->count == table->capacity) {
        table->capacity = 2 * table->capacity + 1;
        table->cells = g_renew(Span, table->cells, table->capacity);
    }
    table->cells[table->count++] = cell;
}

static void take_whole_line(TableReader *table, Span line)
{
    line = span_trim(line);
    for (size_t i = 0; i < line.length; i++)
        if (line.data[i] == '#' && (i == 0 || g_ascii_isspace(line.data[i - 1])))
            line = span_trim(span_slice(line, 0, i));
    const bool is_quoted =
        line.length >= 2 && line.data[0] == '"' &&
        memchr(line.data + 1, '"', line.length - 1) == &line.data[line.length - 1];
    add_cell(table, is_quoted ? span_trim(span_slice(line, 1, line.length - 1)) : line);
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static void split_at_blanks(TableReader *table, Span line)
{
    const char *const end = line.data + line.length;
    for (const char *at = line.data; at < end && *at != '#'; at++) {
        const char *start = at;
        while (at < end && (*at > ' ' || !is_blank(*at)))
            at++;
        if (at > start)
            add_cell(table, (Span){start, (size_t)(at - start)});
    }
}

/* `text` may still move, so a cell gets its pointer only when the row ends. */
static void end_csv_cell(void *bytes, size_t length, void *user)
{
    TableReader *table = user;
    const Span cell = span_trim((Span){length > 0 ? bytes : "", length});
    g_string_append_len(table->text, cell.data, (gssize)cell.length);
    add_cell(table, (Span){NULL, cell.length});
}

static void end_csv_row(G_GNUC_UNUSED int terminator, void *user)
{
    TableReader *table = user;
    table->open_bytes = 0;
    const char *text = table->text->str;
    for (size_t i = 0; i < table->count; i++) {
        table->cells[i].data = text;
        text += table->cells[i].length;
    }
}

static bool parse_csv(TableReader *table, Span text)
{
    return csv_parse(&table->csv, text.data, text.length, end_csv_cell, end_csv_row, table) ==
           text.length;
}

static bool split_csv(TableReader *table, Span line, GError **error)
{
    if (table->open_bytes == 0)
        g_string_truncate(table->text, 0);
    if (table->open_bytes + line.length > TEXT_STREAM_MAX_LINE)
        return error_usage(error, "a quote is not closed within 1 MiB");
    table->open_bytes += line.length + 1;
    return (parse_csv(table, line) && parse_csv(table, SPAN("\n"))) ||
           error_usage(error, "a quote is out of place; in CSV it encloses a whole field");
}

static bool has_content(const TableReader *table)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->cells[i].length > 0)
            return true;
    return false;
}

static bool split_line(TableReader *table, Span line, TableRow *row, GError **error)
{
    table->lines_read++;
    if (table->open_bytes == 0) {
        table->row_line = table->lines_read;
        table->count = 0;
        if (table->kind->is_comment(line, table->separator))
            return true;
    }
    if (table->separator == TABLE_WHOLE_LINES)
        take_whole_line(table, line);
    else if (table->separator == TABLE_BLANKS)
        split_at_blanks(table, line);
    else if (!split_csv(table, line, error))
        return table_blame(table, error);
    if (table->open_bytes == 0 && has_content(table))
        *row = (TableRow){table->cells, table->count};
    return true;
}

TextStatus table_next(TableReader *table, TableRow *row, GError **error)
{
    *row = (TableRow){0};
    Span line = {0};
    TextStatus status = TEXT_LINE;
    if (table->lines_read < table->sample->len)
        line = span_of(table->sample->pdata[table->lines_read]);
    else
        status = text_stream_next(table->stream, &line, error);
    if (status == TEXT_LINE)
        return split_line(table, line, row, error) ? TEXT_LINE : TEXT_FAILED;
    if (status != TEXT_END || table->open_bytes == 0)
        return status;
    error_set(error, ERROR_USAGE, "a quote is opened and never closed");
    table_blame(table, error);
    return TEXT_FAILED;
}

bool table_next_in_sample(TableReader *table, TableRow *row)
{
    *row = (TableRow){0};
    while (row->count == 0 && table->lines_read < table->sample->len)
        if (table_next(table, row, NULL) == TEXT_FAILED)
            drop_open_row(table);
    return row->count > 0;
}

TextStatus table_await_row(TableReader *table, TableRow *row, GError **error)
{
    TextStatus status;
    do {
        status = table_next(table, row, error);
        if (status == TEXT_BLOCKED)
            text_stream_wait(table->stream);
    } while (row->count == 0 && (status == TEXT_LINE || status == TEXT_BLOCKED));
    return status;
}

int64_t table_line(const TableReader *table)
{
    return table->row_line;
}

bool table_blame(const TableReader *table, GError **error)
{
    return text_stream_blame(table->stream, table->row_line, error);
}

static size_t find_column(TableRow row, const char *const *headings)
{
    for (; headings && *headings; headings++)
        for (size_t i = 0; i < row.count; i++)
            if (span_equal_nocase(row.cells[i], span_of(*headings)))
                return i;
    return TABLE_NO_COLUMN;
}

TableHeader table_read_header(const TableReader *table, TableRow row)
{
    TableHeader header = {table->separator, (guint)table->row_line, row.count, 0, {0}};
    for (size_t i = 0; i < row.count; i++)
        header.filled += row.cells[i].length > 0;
    for (size_t i = 0; i < TABLE_MAX_COLUMNS; i++)
        header.columns[i] = find_column(row, table->kind->headings[i]);
    return header;
}

static bool try_header(TableReader *table, guint line, char separator, TableHeaderTest *test,
                       TableHeader *header)
{
    TableRow row;
    table_seek(table, line, separator);
    if (table_next(table, &row, NULL) != TEXT_LINE)
        return false;
    *header = table_read_header(table, row);
    return test(table, header);
}

bool table_find_header(TableReader *table, guint first, guint last, TableHeaderTest *test,
                       TableHeader *header)
{
    const TableKind *kind = table->kind;
    for (guint line = first; line <= MIN(last, table->sample->len); line++) {
        const char *text = table->sample->pdata[line - 1];
        for (const char *separator = kind->separators; *separator; separator++)
            if (strchr(text, *separator) && try_header(table, line, *separator, test, header))
                return true;
        if (!strpbrk(text, kind->separators) &&
            try_header(table, line, kind->default_separator, test, header))
            return true;
    }
    return false;
}
