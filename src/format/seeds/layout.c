#include "format/seeds/layout.h"

#include "base/error.h"
#include "format/input/cells.h"

enum {
    MAX_COLUMNS = 1024
};

static const char separators[] = {'\t', ';', ',', '|'};

/* Where a header has several of these, the earlier one is the more exact. */
static const char *const column_names[] = {
    "url",     "uri",      "origin", "website", "web site", "homepage", "domain", "domain name",
    "address", "hostname", "host",   "site",    "seed",     "link",     "page",
};

bool layout_is_comment(Span line, char separator)
{
    const Span first = span_cut(&line, separator);
    if (!span_has_prefix(first, SPAN("#")))
        return false;
    const char last = first.data[first.length - 1];
    const bool is_error = span_equal(first, SPAN("#N/A")) ||
                          ((last == '!' || last == '?') && g_ascii_isupper(first.data[1]) &&
                           !memchr(first.data, ' ', first.length));
    return !line.data || (first.length > 1 && !is_error);
}

Span layout_plain_entry(Span line)
{
    line = span_trim(line);
    for (size_t i = 0; i < line.length; i++)
        if (line.data[i] == '#' && (i == 0 || g_ascii_isspace(line.data[i - 1])))
            line = span_trim(span_slice(line, 0, i));
    if (line.length >= 2 && line.data[0] == '"' && line.data[line.length - 1] == '"' &&
        !memchr(line.data + 1, '"', line.length - 2))
        return span_trim(span_slice(line, 1, line.length - 1));
    return line;
}

static bool names_a_host(Span text, const Url *url)
{
    if (span_equal(url->host, SPAN("localhost")) || url->host.data[0] == '[')
        return true;
    /* Browsers read "1.5" as an address; in a list it is a number. */
    if (g_ascii_isdigit(url->host.data[url->host.length - 1]))
        return span_has_prefix(span_trim(text), url->host) &&
               memchr(url->host.data, '.', url->host.length);
    return memchr(url->host.data, '.', url->host.length) != NULL;
}

/* A path may hold a space, as in "/my file.pdf", but these begin a remark. */
static bool has_remark(Span text)
{
    static const char *const marks[] = {"/ ", " - ", " \u2013 ", " \u2014 ", "  "};
    const bool has_space = memchr(text.data, ' ', text.length);
    for (size_t i = 0; has_space && i < G_N_ELEMENTS(marks); i++)
        if (memmem(text.data, text.length, marks[i], strlen(marks[i])))
            return true;
    return false;
}

bool layout_parse_entry(Span text, TypedUrl *url, GError **error)
{
    if (!url_parse_typed(text, url, error))
        return false;
    const Url view = url_view(span_of(url->url));
    const bool has_host = !url->bare || names_a_host(text, &view);
    if (has_host && !has_remark(text))
        return true;
    typed_url_clear(url);
    g_autofree char *shown = url_show_typed(text);
    return error_usage(error, "'%s' %s", shown,
                       has_host ? "holds more than a URL; put a '#' before a remark"
                                : "is not a URL or a domain");
}

static bool is_entry(Span text)
{
    g_auto(TypedUrl) url = {0};
    return layout_parse_entry(text, &url, NULL);
}

/* Lower is better; G_MAXUINT if the cell is no such name. "URLs" and "Website URL" count. */
static guint name_rank(const char *cell)
{
    g_autofree char *name = g_strstrip(g_strdelimit(g_ascii_strdown(cell, -1), "_:#", ' '));
    if (g_str_has_suffix(name, "s") && !g_str_has_suffix(name, "ss"))
        name[strlen(name) - 1] = '\0';
    for (guint i = 0; i < G_N_ELEMENTS(column_names); i++)
        if (g_str_equal(name, column_names[i]))
            return i;
    return g_str_has_suffix(name, " url") ? G_N_ELEMENTS(column_names) : G_MAXUINT;
}

/* What the sample looks like when it is split at one separator. */
typedef struct {
    guint entries[MAX_COLUMNS];
    guint name_ranks[MAX_COLUMNS]; /* of the header: the last row with a name before any entry */
    guint columns;
    guint first_line;
    guint most_entries;
} Survey;

static void survey_row(Survey *survey, CellRow row, guint line)
{
    const guint columns = (guint)MIN(row.count, MAX_COLUMNS);
    survey->columns = MAX(survey->columns, columns);
    bool has_name = false;
    for (guint column = 0; column < columns; column++) {
        survey->entries[column] += is_entry(row.cells[column]);
        survey->most_entries = MAX(survey->most_entries, survey->entries[column]);
        has_name |= name_rank(row.cells[column].data) != G_MAXUINT;
    }
    if (!has_name || survey->most_entries > 0)
        return;
    survey->first_line = line + 1;
    for (guint column = 0; column < MAX_COLUMNS; column++)
        survey->name_ranks[column] =
            column < columns ? name_rank(row.cells[column].data) : G_MAXUINT;
}

static void survey_table(const GPtrArray *lines, char separator, Survey *survey)
{
    g_autoptr(Cells) cells = cells_new(separator, CELLS_LENIENT);
    *survey = (Survey){0};
    for (guint i = 0; i < lines->len; i++) {
        const Span line = span_of(lines->pdata[i]);
        const bool is_comment = !cells_within_quotes(cells) && layout_is_comment(line, separator);
        CellRow row;
        if (!is_comment && cells_add_line(cells, line, &row, NULL))
            survey_row(survey, row, i);
    }
}

/* A named column counts only if it holds URLs: "Address" can be a street's. */
static LayoutVerdict choose_column(const Survey *survey, Layout *layout)
{
    guint best_rank = G_MAXUINT;
    guint equals = 0;
    for (guint column = 0; column < survey->columns; column++) {
        const guint rank = survey->first_line > 0 ? survey->name_ranks[column] : G_MAXUINT;
        const guint entries = survey->entries[column];
        if (entries == 0 || (rank == G_MAXUINT && entries * 2 <= survey->most_entries) ||
            rank > best_rank)
            continue;
        equals = rank == best_rank ? equals + 1 : 1;
        best_rank = rank;
        layout->column = column;
    }
    layout->first_line = survey->first_line;
    return equals == 1 ? LAYOUT_FOUND : LAYOUT_SEVERAL_COLUMNS;
}

static guint count_plain_entries(const GPtrArray *lines, guint *first_line)
{
    guint entries = 0;
    for (guint i = 0; i < lines->len; i++) {
        const Span text = layout_plain_entry(span_of(lines->pdata[i]));
        g_autofree char *name = span_dup(text);
        if (is_entry(text))
            entries++;
        else if (entries == 0 && name_rank(name) != G_MAXUINT)
            *first_line = i + 1;
    }
    return entries;
}

/* Whether what follows a separator is too unlike the rest of a URL to be that. */
static bool is_another_cell(Span rest)
{
    return rest.length == 0 || memchr(rest.data, ' ', rest.length) ||
           memchr(rest.data, '"', rest.length) || span_has_prefix(rest, SPAN("http://")) ||
           span_has_prefix(rest, SPAN("https://"));
}

/* For lines that are URLs whether they are split or not. It takes the separator in each of them
 * to make a table; the last may lack it, as in a list copied from a program. */
static LayoutVerdict judge_tie(const GPtrArray *lines, char separator)
{
    guint with = 0;
    guint without = 0;
    bool has_other_cell = false;
    for (guint i = 0; i < lines->len; i++) {
        Span rest = layout_plain_entry(span_of(lines->pdata[i]));
        if (!is_entry(span_cut(&rest, separator)))
            continue;
        if (without > 0)
            return LAYOUT_UNKNOWN;
        ++*(rest.data ? &with : &without);
        has_other_cell |= rest.data && is_another_cell(rest);
    }
    if (has_other_cell)
        return LAYOUT_FOUND;
    return with > 1 && without == 0 ? LAYOUT_MAYBE_TABLE : LAYOUT_UNKNOWN;
}

/* A URL can hold commas and semicolons, so a line is split only where a header has several cells,
 * where that finds more URLs than leaving it whole, or where every line asks for it. */
LayoutVerdict layout_find(const GPtrArray *lines, Layout *layout)
{
    *layout = (Layout){0};
    const guint plain_entries = count_plain_entries(lines, &layout->first_line);
    guint best_score = plain_entries + (layout->first_line > 0 ? lines->len : 0);
    LayoutVerdict verdict = plain_entries > 0 ? LAYOUT_FOUND : LAYOUT_UNKNOWN;

    g_autofree Survey *survey = g_new(Survey, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        survey_table(lines, separators[i], survey);
        const bool has_header =
            survey->first_line > 0 && strchr(lines->pdata[survey->first_line - 1], separators[i]);
        const guint score = survey->most_entries + (has_header ? 2 * lines->len : 0);
        LayoutVerdict as_table = score > best_score ? LAYOUT_FOUND : LAYOUT_UNKNOWN;
        if (score == best_score && !layout->separator)
            as_table = judge_tie(lines, separators[i]);
        if (survey->most_entries > 0 && as_table != LAYOUT_UNKNOWN) {
            best_score = score;
            layout->separator = separators[i];
            verdict = as_table == LAYOUT_FOUND ? choose_column(survey, layout) : as_table;
        }
    }
    return verdict;
}
