#include "format/seeds/layout.h"

#include "base/error.h"
#include "format/seeds/cells.h"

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

bool layout_parse_entry(Span text, TypedUrl *url, GError **error)
{
    if (!url_parse_typed(text, url, error))
        return false;
    const Url view = url_view(span_of(url->url));
    if (!url->bare || names_a_host(text, &view))
        return true;
    typed_url_clear(url);
    g_autofree char *shown = url_show_typed(text);
    return error_usage(error, "'%s' is not a URL or a domain", shown);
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

static void survey_row(Survey *survey, const GPtrArray *row, guint line)
{
    const guint columns = MIN(row->len, MAX_COLUMNS);
    survey->columns = MAX(survey->columns, columns);
    bool has_name = false;
    for (guint column = 0; column < columns; column++) {
        survey->entries[column] += is_entry(span_of(row->pdata[column]));
        survey->most_entries = MAX(survey->most_entries, survey->entries[column]);
        has_name |= name_rank(row->pdata[column]) != G_MAXUINT;
    }
    if (!has_name || survey->most_entries > 0)
        return;
    survey->first_line = line + 1;
    for (guint column = 0; column < MAX_COLUMNS; column++)
        survey->name_ranks[column] = column < columns ? name_rank(row->pdata[column]) : G_MAXUINT;
}

static void survey_table(const GPtrArray *lines, char separator, Survey *survey)
{
    g_autoptr(Cells) cells = cells_new(separator);
    *survey = (Survey){0};
    for (guint i = 0; i < lines->len; i++) {
        const Span line = span_of(lines->pdata[i]);
        const bool is_comment = cells_pending(cells) == 0 && layout_is_comment(line, separator);
        const GPtrArray *row = is_comment ? NULL : cells_add_line(cells, line);
        if (row)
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
    return equals == 1 ? LAYOUT_FOUND : LAYOUT_AMBIGUOUS;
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

/* A URL can hold commas and semicolons, so a line is split only where a header has several cells,
 * or where that finds more URLs than leaving it whole. */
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
        if (survey->most_entries > 0 && score > best_score) {
            best_score = score;
            layout->separator = separators[i];
            verdict = choose_column(survey, layout);
        }
    }
    return verdict;
}
