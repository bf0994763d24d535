#include "format/edges/edge_rows.h"

#include "base/error.h"
#include "format/edges/line_file.h"

#include <csv.h>

typedef enum {
    SYNTAX_UNKNOWN,
    SYNTAX_SNAP,
    SYNTAX_CSV,
} Syntax;

struct EdgeRows {
    Syntax syntax;
    EdgeRow row;

    struct csv_parser parser;
    GString *text;      /* of the fields so far, one after another */
    size_t field_count; /* which may exceed what a row holds */
    size_t unfinished;  /* bytes read of a row that has not ended */
};

EdgeRows *edge_rows_new(void)
{
    EdgeRows *rows = g_new0(EdgeRows, 1);
    csv_init(&rows->parser, CSV_STRICT | CSV_REPALL_NL);
    rows->text = g_string_new(NULL);
    return rows;
}

void edge_rows_free(EdgeRows *rows)
{
    csv_free(&rows->parser);
    g_string_free(rows->text, TRUE);
    g_free(rows);
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_comment(Span line)
{
    return line.length > 0 && (line.data[0] == '#' || line.data[0] == '%');
}

static bool too_many_fields(GError **error)
{
    return error_usage(error, "the line has more than %d fields", EDGE_ROW_MAX_FIELDS);
}

static bool split_at_blanks(EdgeRow *row, Span line, GError **error)
{
    const char *const end = line.data + line.length;
    size_t count = 0;
    for (const char *at = line.data; at < end; at++) {
        if (is_blank(*at))
            continue;
        if (*at == '#')
            break;
        if (count == EDGE_ROW_MAX_FIELDS)
            return too_many_fields(error);
        const char *start = at;
        while (at < end && (*at > ' ' || !is_blank(*at)))
            at++;
        row->fields[count++] = (Span){start, (size_t)(at - start)};
    }
    row->count = count;
    return true;
}

static void take_field(void *bytes, size_t length, void *data)
{
    EdgeRows *rows = data;
    if (rows->field_count < EDGE_ROW_MAX_FIELDS)
        rows->row.fields[rows->field_count].length = length;
    rows->field_count++;
    g_string_append_len(rows->text, bytes, (gssize)length);
}

static void end_row(int terminator, void *data)
{
    (void)terminator;
    ((EdgeRows *)data)->unfinished = 0;
}

/* Only the ends that we add finish a row, so that a line is never taken for two. */
static int is_line_end(unsigned char byte)
{
    return byte == '\n';
}

static bool parse_csv(EdgeRows *rows, Span text)
{
    return csv_parse(&rows->parser, text.data, text.length, take_field, end_row, rows) ==
           text.length;
}

static bool split_csv(EdgeRows *rows, Span line, GError **error)
{
    if (rows->unfinished == 0) {
        g_string_truncate(rows->text, 0);
        rows->field_count = 0;
    }
    rows->unfinished += line.length + 1;
    if (rows->unfinished > LINE_FILE_MAX_LENGTH + 1)
        return error_usage(error, "a quote is not closed within 1 MiB");
    if (!parse_csv(rows, line) || !parse_csv(rows, SPAN("\n")))
        return error_usage(error, "a quote is out of place; in CSV it encloses a whole field");
    if (rows->field_count > EDGE_ROW_MAX_FIELDS)
        return too_many_fields(error);
    if (rows->unfinished > 0 || rows->text->len == 0)
        return true;

    const char *text = rows->text->str;
    for (size_t i = 0; i < rows->field_count; i++) {
        rows->row.fields[i].data = text;
        text += rows->row.fields[i].length;
    }
    rows->row.count = rows->field_count;
    return true;
}

/* 0 for white space. */
static char separator_of(Span line, const EdgeRow *words)
{
    if (words->count >= 2 && edge_field_is_number(words->fields[0]) &&
        edge_field_is_number(words->fields[1]))
        return 0;
    if (memchr(line.data, '\t', line.length))
        return '\t';
    bool quoted = false;
    for (size_t i = 0; i < line.length; i++) {
        quoted ^= line.data[i] == '"';
        if (!quoted && (line.data[i] == ',' || line.data[i] == ';'))
            return line.data[i];
    }
    return 0;
}

static bool choose_syntax(EdgeRows *rows, Span line, GError **error)
{
    if (memchr(line.data, '\0', line.length) || span_has_prefix(line, SPAN("PK\3\4")))
        return error_usage(error, "this is not UTF-8 text; unpack a zip, and save a workbook or "
                                  "UTF-16 as CSV in UTF-8");
    if (memchr(line.data, '\r', line.length))
        return error_usage(error, "lines end in CR alone; save the file with LF or CRLF");
    if (span_has_prefix(line, SPAN("%%MatrixMarket")))
        return error_usage(error, "this is a Matrix Market file; remove its comments and the line "
                                  "of sizes to make it an edge list");
    const Span trimmed = span_trim(line);
    if (trimmed.length == 0 || is_comment(trimmed))
        return true;

    EdgeRow words = {0};
    split_at_blanks(&words, line, NULL);
    const char separator = separator_of(line, &words);
    rows->syntax = separator ? SYNTAX_CSV : SYNTAX_SNAP;
    csv_set_delim(&rows->parser, (unsigned char)separator);
    csv_set_term_func(&rows->parser, is_line_end);
    return true;
}

/* Within CSV a name may start with '#', so a comment needs a space after it. */
static bool is_csv_comment(const EdgeRows *rows, Span line)
{
    return rows->unfinished == 0 && span_has_prefix(line, SPAN("# "));
}

const EdgeRow *edge_rows_split(EdgeRows *rows, Span line, GError **error)
{
    rows->row.count = 0;
    bool good = rows->syntax != SYNTAX_UNKNOWN || choose_syntax(rows, line, error);
    if (rows->syntax == SYNTAX_SNAP && !is_comment(line))
        good = split_at_blanks(&rows->row, line, error);
    else if (rows->syntax == SYNTAX_CSV && !is_csv_comment(rows, line))
        good = split_csv(rows, line, error);
    return good ? &rows->row : NULL;
}

bool edge_rows_unfinished(const EdgeRows *rows)
{
    return rows->unfinished > 0;
}
