#include "format/seeds/url_column.h"

#include "base/error.h"

#define MAX_COLUMNS 1024
#define NO_HEADING G_MAXUINT

/* Where a header has several of these, the earlier one wins. */
static const char *const url_headings[] = {
    "url",     "uri",      "origin", "website", "web site", "homepage", "domain", "domain name",
    "address", "hostname", "host",   "site",    "seed",     "link",     "page",
};

/* "#3,a.example" is commented out. The heading "#" and a spreadsheet's errors, such as "#N/A" and
 * "#REF!", are cells. */
static bool is_comment(Span line, char separator)
{
    if (!span_has_prefix(line, SPAN("#")))
        return false;
    const Span first = span_cut(&line, separator);
    const char last = first.data[first.length - 1];
    const bool is_error = span_equal(first, SPAN("#N/A")) ||
                          ((last == '!' || last == '?') && g_ascii_isupper(first.data[1]) &&
                           !span_contains(first, " "));
    return !line.data || (first.length > 1 && !is_error);
}

const TableKind seed_list_kind = {.separators = "\t;,|", .is_comment = is_comment};

static bool names_a_host(Span cell, Span host)
{
    if (span_equal(host, SPAN("localhost")) || host.data[0] == '[')
        return true;
    /* Browsers read "1.5" as the address 1.0.0.5; in a list it is a number. */
    if (g_ascii_isdigit(host.data[host.length - 1]) && !span_has_prefix(cell, host))
        return false;
    return span_contains(host, ".");
}

/* A path may hold a space, as in "/my file.pdf", but "a.example/ my shop" has a remark. */
static bool has_remark(Span cell)
{
    static const char *const marks[] = {"/ ", " - ", " \u2013 ", " \u2014 ", "  "};
    const bool has_space = span_contains(cell, " ");
    for (size_t i = 0; has_space && i < G_N_ELEMENTS(marks); i++)
        if (span_contains(cell, marks[i]))
            return true;
    return false;
}

bool url_column_parse_cell(Span cell, TypedUrl *url, GError **error)
{
    if (!url_parse_typed(cell, url, error))
        return false;
    const bool has_host = !url->bare || names_a_host(cell, url_view(span_of(url->url)).host);
    if (has_host && !has_remark(cell))
        return true;
    typed_url_clear(url);
    g_autofree char *shown = url_show_typed(cell);
    return error_usage(error, "'%s' %s", shown,
                       has_host ? "holds more than a URL; put a '#' before a remark"
                                : "is not a URL or a domain");
}

static bool is_url(Span cell)
{
    g_auto(TypedUrl) url = {0};
    return url_column_parse_cell(cell, &url, NULL);
}

/* Lower is better. Plurals count, and so does any heading that ends like "Landing page URL". */
static guint rank_heading(Span cell)
{
    g_autofree char *name =
        g_strstrip(g_strdelimit(g_ascii_strdown(cell.data, (gssize)cell.length), "_:#", ' '));
    if (g_str_has_suffix(name, "s") && !g_str_has_suffix(name, "ss"))
        name[strlen(name) - 1] = '\0';
    for (guint i = 0; i < G_N_ELEMENTS(url_headings); i++)
        if (g_str_equal(name, url_headings[i]))
            return i;
    return g_str_has_suffix(name, " url") ? G_N_ELEMENTS(url_headings) : NO_HEADING;
}

/* What the sample looks like when it is split at one separator. The header is the last row with a
 * known heading above the first URL. */
typedef struct {
    guint urls[MAX_COLUMNS];
    guint most_urls; /* in any one column */
    guint header_line;
    size_t header_width;
    guint ranks[MAX_COLUMNS]; /* of the header's cells */
} Trial;

static void try_separator(TableReader *table, char separator, Trial *trial)
{
    *trial = (Trial){0};
    table_seek(table, 1, separator);
    for (TableRow row; table_next_in_sample(table, &row);) {
        const size_t width = MIN(row.count, MAX_COLUMNS);
        bool has_heading = false;
        for (size_t i = 0; i < width; i++) {
            trial->urls[i] += is_url(row.cells[i]);
            trial->most_urls = MAX(trial->most_urls, trial->urls[i]);
            has_heading |= trial->most_urls == 0 && rank_heading(row.cells[i]) != NO_HEADING;
        }
        if (!has_heading || trial->most_urls > 0)
            continue;
        trial->header_line = (guint)table_line(table);
        trial->header_width = width;
        for (size_t i = 0; i < width; i++)
            trial->ranks[i] = rank_heading(row.cells[i]);
    }
}

/* The best heading wins, but only over URLs: "Address" can be a street's. Without a heading, a
 * column needs more than half as many URLs as the fullest one. */
static UrlColumnVerdict choose_column(const Trial *trial, char separator, UrlColumn *found)
{
    guint best_rank = NO_HEADING;
    guint equals = 0;
    for (size_t i = 0; i < MAX_COLUMNS; i++) {
        const guint rank = i < trial->header_width ? trial->ranks[i] : NO_HEADING;
        const guint needed = rank == NO_HEADING ? trial->most_urls / 2 + 1 : 1;
        if (trial->urls[i] < needed || rank > best_rank)
            continue;
        equals = rank == best_rank ? equals + 1 : 1;
        best_rank = rank;
        *found = (UrlColumn){separator, i, trial->header_line};
    }
    if (equals == 0)
        return URL_COLUMN_NONE;
    return equals == 1 ? URL_COLUMN_FOUND : URL_COLUMN_SEVERAL;
}

/* Whether what follows a separator is too unlike the rest of a URL to be part of one. */
static bool is_another_cell(Span rest)
{
    return rest.length == 0 || span_contains(rest, " ") || span_contains(rest, "\"") ||
           span_has_prefix(rest, SPAN("http://")) || span_has_prefix(rest, SPAN("https://"));
}

/* "https://a.example/x,1" is a URL whether it is split or not. Such lines are a table only if all
 * have the separator (the last may lack it, as in a list copied from a program), and some go on
 * like "https://a.example/,Home page". URL_COLUMN_NONE means that they are no table. */
static UrlColumnVerdict break_tie(TableReader *table, char separator)
{
    guint with = 0;
    guint without = 0;
    bool has_other_cell = false;
    table_seek(table, 1, TABLE_WHOLE_LINES);
    for (TableRow row; table_next_in_sample(table, &row);) {
        Span rest = row.cells[0];
        if (!is_url(span_trim(span_cut(&rest, separator))))
            continue;
        if (without > 0)
            return URL_COLUMN_NONE;
        ++*(rest.data ? &with : &without);
        has_other_cell |= rest.data && is_another_cell(rest);
    }
    if (has_other_cell)
        return URL_COLUMN_FOUND;
    return with > 1 && without == 0 ? URL_COLUMN_AMBIGUOUS : URL_COLUMN_NONE;
}

/* A URL can hold commas and semicolons, so lines stay whole unless a separator does better. Each
 * URL found scores a point. A header outweighs them all, and one of several cells twice over. */
UrlColumnVerdict url_column_find(TableReader *table, UrlColumn *found)
{
    const guint lines = table_sample(table)->len;
    g_autofree Trial *trial = g_new(Trial, 1);
    *found = (UrlColumn){0};
    try_separator(table, TABLE_WHOLE_LINES, trial);
    UrlColumnVerdict verdict = choose_column(trial, TABLE_WHOLE_LINES, found);
    guint best_score = trial->most_urls + (trial->header_line > 0 ? lines : 0);

    for (const char *separator = seed_list_kind.separators; *separator; separator++) {
        try_separator(table, *separator, trial);
        const guint score = trial->most_urls + (trial->header_width > 1 ? 2 * lines : 0);
        UrlColumnVerdict as_table = score > best_score ? URL_COLUMN_FOUND : URL_COLUMN_NONE;
        if (score == best_score && found->separator == TABLE_WHOLE_LINES)
            as_table = break_tie(table, *separator);
        if (trial->most_urls == 0 || as_table == URL_COLUMN_NONE)
            continue;
        best_score = score;
        verdict = choose_column(trial, *separator, found);
        if (as_table == URL_COLUMN_AMBIGUOUS)
            verdict = as_table;
    }
    return verdict;
}
