#include "format/edges/edge_columns.h"

#include "base/error.h"

#define SHOWN_LENGTH 60

/* As Gephi, SNAP, Neo4j, and the reports of site crawlers have them; the likeliest first. */
static const char *const source_titles[] = {"source",     "from",      "src", "source_id",
                                            "FromNodeId", ":START_ID", NULL};
static const char *const target_titles[] = {"target",    "destination", "to",      "dst",
                                            "target_id", "ToNodeId",    ":END_ID", NULL};

static bool find_column(const EdgeRow *row, const char *const *titles, size_t *column)
{
    for (const char *const *title = titles; *title; title++)
        for (size_t i = 0; i < row->count; i++)
            if (span_equal_nocase(span_trim(row->fields[i]), span_of(*title))) {
                *column = i;
                return true;
            }
    return false;
}

/* Such as 3, 3.0 or 1e+05. */
static bool is_numeral(Span field)
{
    g_autofree char *text = span_dup(field);
    return g_regex_match_simple("^[0-9]+(\\.[0-9]+)?([eE]\\+?[0-9]+)?$", text, G_REGEX_RAW, 0);
}

static NameKind kind_of(const Span ends[2])
{
    if (is_numeral(ends[0]) && is_numeral(ends[1]))
        return NAMES_NUMBERS;
    for (size_t i = 0; i < 2; i++)
        if (memmem(ends[i].data, ends[i].length, "://", 3))
            return NAMES_URLS;
    return NAMES_ANY;
}

static bool read_first_row(EdgeColumns *columns, const EdgeRow *row, GError **error)
{
    columns->width = row->count;
    columns->target = 1;
    const bool has_source = find_column(row, source_titles, &columns->source);
    const bool has_target = find_column(row, target_titles, &columns->target);
    columns->has_header = has_source && has_target;
    if (columns->has_header)
        return true;
    if (row->count < 2 || row->fields[0].length == 0 || row->fields[1].length == 0)
        return error_usage(error, "expected a source and a target in the first two fields; a title "
                                  "must start with '#'");
    if (has_source || has_target)
        return error_usage(error, "the header has no column '%s'",
                           has_source ? "target" : "source");
    return true;
}

/* How a data frame or a spreadsheet writes a whole number that it took for a real one. */
static bool is_disguised_number(Span name)
{
    const bool point = name.length > 2 && memcmp(name.data + name.length - 2, ".0", 2) == 0;
    return (point || memchr(name.data, '+', name.length)) && is_numeral(name);
}

/* In a list of numbers, 7.0 must not become a node beside 7. Without a header, 007 is 7. */
static bool tidy_number(const EdgeColumns *columns, Span *name, GError **error)
{
    if (edge_field_is_number(*name)) {
        while (!columns->has_header && name->data[0] == '0' && name->length > 1)
            *name = span_slice(*name, 1, name->length);
        return true;
    }
    const int shown = (int)MIN(name->length, SHOWN_LENGTH);
    if (is_disguised_number(*name))
        return error_usage(error, "write the node '%.*s' in plain digits", shown, name->data);
    return columns->has_header ||
           error_usage(error,
                       "expected a node's number, but found '%.*s'; names of any kind need the "
                       "header 'source,target'",
                       shown, name->data);
}

bool edge_columns_pick(EdgeColumns *columns, const EdgeRow *row, Span ends[2], GError **error)
{
    if (columns->width == 0) {
        const bool good = read_first_row(columns, row, error);
        if (!good || columns->has_header)
            return good;
    }
    if (row->count != columns->width)
        return error_usage(error, "expected %zu fields, as in the first row, but found %zu",
                           columns->width, row->count);
    ends[0] = row->fields[columns->source];
    ends[1] = row->fields[columns->target];

    if (++columns->edges == 1)
        columns->kind = kind_of(ends);
    if (columns->edges == 2 && !columns->has_header && columns->kind == NAMES_ANY &&
        kind_of(ends) != NAMES_ANY)
        return error_usage(error,
                           "the row before this is unlike it: if that is a header, name its "
                           "columns 'source' and 'target'; if it is an edge, add that header");
    return columns->kind != NAMES_NUMBERS ||
           (tidy_number(columns, &ends[0], error) && tidy_number(columns, &ends[1], error));
}
