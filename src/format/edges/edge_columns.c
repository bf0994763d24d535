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

static NameKind kind_of(const EdgeRow *row)
{
    if (edge_field_is_number(row->fields[0]) && edge_field_is_number(row->fields[1]))
        return NAMES_NUMBERS;
    for (size_t i = 0; i < 2; i++)
        if (memmem(row->fields[i].data, row->fields[i].length, "://", 3))
            return NAMES_URLS;
    return NAMES_ANY;
}

static bool read_first_row(EdgeColumns *columns, const EdgeRow *row, GError **error)
{
    if (row->count < 2)
        return error_usage(error, "expected a source and a target, but found one field; a title "
                                  "or a comment must start with '#'");
    columns->width = row->count;
    columns->target = 1;
    const bool has_source = find_column(row, source_titles, &columns->source);
    const bool has_target = find_column(row, target_titles, &columns->target);
    if (has_source != has_target)
        return error_usage(error, "the header has no column 'target' or no column 'source'");
    columns->has_header = has_source;
    columns->kind = has_source ? NAMES_ANY : kind_of(row);
    return true;
}

static bool check_row(const EdgeColumns *columns, const EdgeRow *row, GError **error)
{
    if (row->count != columns->width)
        return error_usage(error, "expected %zu fields, as in the first row, but found %zu",
                           columns->width, row->count);
    if (columns->rows == 2 && !columns->has_header && columns->kind == NAMES_ANY &&
        kind_of(row) != NAMES_ANY)
        return error_usage(error, "the row before this looks like a header; name its columns "
                                  "'source' and 'target'");
    return true;
}

/* In a list of numbers, 007 is 7. */
static bool tidy_number(Span *name, GError **error)
{
    if (!edge_field_is_number(*name))
        return error_usage(error,
                           "expected a node's number, as in the first row, but found '%.*s'; "
                           "names of any kind need the header 'source,target'",
                           (int)MIN(name->length, SHOWN_LENGTH), name->data);
    while (name->data[0] == '0' && name->length > 1)
        *name = span_slice(*name, 1, name->length);
    return true;
}

bool edge_columns_pick(EdgeColumns *columns, const EdgeRow *row, Span ends[2], GError **error)
{
    const bool first = ++columns->rows == 1;
    if (!(first ? read_first_row(columns, row, error) : check_row(columns, row, error)))
        return false;
    if (first && columns->has_header)
        return true;
    ends[0] = row->fields[columns->source];
    ends[1] = row->fields[columns->target];
    return columns->kind != NAMES_NUMBERS ||
           (tidy_number(&ends[0], error) && tidy_number(&ends[1], error));
}
