#include "format/edges/edge_header.h"

#include "base/error.h"
#include "format/edges/edge_rows.h"

/* As Gephi, SNAP, Neo4j, and the reports of site crawlers have them; the likeliest first. */
static const char *const source_titles[] = {"source",     "from",         "src",       "source_id",
                                            "FromNodeId", "# FromNodeId", ":START_ID", NULL};
static const char *const target_titles[] = {"target",    "destination", "to",      "dst",
                                            "target_id", "ToNodeId",    ":END_ID", NULL};

static bool find_column(CellRow row, const char *const *titles, size_t *column)
{
    for (const char *const *title = titles; *title; title++)
        for (size_t i = 0; i < row.count; i++)
            if (span_equal_nocase(row.cells[i], span_of(*title))) {
                *column = i;
                return true;
            }
    return false;
}

EdgeHeader edge_header_read(CellRow row)
{
    EdgeHeader header = {.target = 1};
    header.has_source = find_column(row, source_titles, &header.source);
    header.has_target = find_column(row, target_titles, &header.target);
    return header;
}

/* Empty if the line cannot be split. */
static CellRow split(EdgeRows *rows, const char *line)
{
    CellRow row;
    return edge_rows_split(rows, span_of(line), &row, NULL) ? row : (CellRow){0};
}

/* A title such as "Links from A to B" has the words of a header, but not the width of the rows. */
static bool heads_the_rest(const GPtrArray *lines, guint index)
{
    g_autoptr(EdgeRows) rows = edge_rows_new();
    const CellRow header = split(rows, lines->pdata[index]);
    if (!edge_header_is_whole(edge_header_read(header)))
        return false;
    size_t width = 0;
    for (guint i = index + 1; i < lines->len && width == 0; i++)
        width = split(rows, lines->pdata[i]).count;
    return width == 0 || width == header.count;
}

static bool could_be_edge(const char *line, const char *header_line)
{
    g_autoptr(EdgeRows) rows = edge_rows_new();
    const CellRow titles = split(rows, header_line);
    const EdgeHeader header = edge_header_read(titles);
    const CellRow row = split(rows, line);
    return !strchr("#%", line[strspn(line, " \t")]) && row.count == titles.count &&
           cell_at(row, header.source).length > 0 && cell_at(row, header.target).length > 0;
}

bool edge_header_find(const GPtrArray *lines, guint *start, GError **error)
{
    guint header = 0;
    while (header < lines->len && !heads_the_rest(lines, header))
        header++;
    *start = header < lines->len ? header : 0;
    for (guint i = 0; i < *start; i++)
        if (could_be_edge(lines->pdata[i], lines->pdata[header]))
            return error_usage(error,
                               "this looks like a header, but line %u above it like an edge; "
                               "begin the file with its header",
                               i + 1);
    return true;
}
