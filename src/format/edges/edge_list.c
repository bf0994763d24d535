#include "format/edges/edge_list.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "format/edges/edge_columns.h"
#include "format/edges/edge_rows.h"
#include "format/input/text_stream.h"
#include "graph/array.h"

#define FIRST_CAPACITY 65536

typedef struct {
    Node source;
    Node target;
} Edge;

typedef struct {
    TextStream *stream;
    EdgeRows *rows;
    NodeNames *names;
    Edge *edges;
    size_t count;
    size_t capacity;
    EdgeColumns columns;
    int64_t line;
    int64_t row_line; /* where the present row began */
} Reader;

static bool add_edge(Reader *reader, const Span ends[2], GError **error)
{
    if (reader->count == GRAPH_MAX_EDGES)
        return error_usage(error, "at most %s edges can be read",
                           units_count(GRAPH_MAX_EDGES).text);
    if (reader->count == reader->capacity) {
        reader->capacity = MAX(reader->capacity + reader->capacity / 4, FIRST_CAPACITY);
        reader->edges = g_renew(Edge, reader->edges, reader->capacity);
    }
    const Node source = node_names_add(reader->names, ends[0], error);
    const Node target =
        source == NODE_NONE ? NODE_NONE : node_names_add(reader->names, ends[1], error);
    if (target == NODE_NONE)
        return false;
    reader->edges[reader->count++] = (Edge){source, target};
    return true;
}

static bool take_line(Reader *reader, Span line, GError **error)
{
    log_count((uint64_t)++reader->line, 0);
    if (!edge_rows_within_quotes(reader->rows))
        reader->row_line = reader->line;
    CellRow row;
    Span ends[2] = {{0}};
    const bool good = edge_rows_split(reader->rows, line, &row, error) &&
                      (row.count == 0 ||
                       edge_columns_pick(&reader->columns, row, reader->row_line, ends, error)) &&
                      (!ends[0].data || add_edge(reader, ends, error));
    return good || text_stream_blame(reader->stream, reader->row_line, error);
}

/* These are read ahead, to look for a header below a title. */
static bool read_first_lines(Reader *reader, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    Span line = {0};
    TextStatus status = TEXT_LINE;
    while (lines->len < EDGE_HEADER_WITHIN_LINES &&
           (status = text_stream_await(reader->stream, &line, error)) == TEXT_LINE)
        g_ptr_array_add(lines, span_dup(line));
    if (status == TEXT_FAILED)
        return false;
    guint start = 0;
    if (!edge_header_find(lines, &start, error))
        return text_stream_blame(reader->stream, start + 1, error);
    for (reader->line = start; reader->line < lines->len;)
        if (!take_line(reader, span_of(lines->pdata[reader->line]), error))
            return false;
    return true;
}

static bool read_other_lines(Reader *reader, GError **error)
{
    Span line = {0};
    TextStatus status;
    while ((status = text_stream_await(reader->stream, &line, error)) == TEXT_LINE)
        if (!take_line(reader, line, error))
            return false;
    if (status == TEXT_FAILED)
        return false;
    if (!edge_rows_finish(reader->rows, error))
        return text_stream_blame(reader->stream, reader->row_line, error);
    return edge_columns_finish(&reader->columns, error) ||
           text_stream_blame(reader->stream, reader->columns.slip_line, error);
}

static void sort_and_group(EdgeList *list, Edge *edges, size_t count)
{
    list->node_count = node_names_count(list->storage);
    list->names = node_names_sort(list->storage, &list->turns);
    g_autofree Node *nodes = ARRAY_NEW(Node, list->node_count);
    for (Node node = 0; node < list->node_count; node++)
        nodes[list->turns[node]] = node;

    list->links = adjacency_new(list->node_count, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        edges[i] = (Edge){nodes[edges[i].source], nodes[edges[i].target]};
        list->links.start[edges[i].source + 1]++;
    }
    adjacency_make_room(&list->links, list->node_count);
    for (size_t i = 0; i < count; i++)
        adjacency_append(&list->links, edges[i].source, edges[i].target);
}

EdgeList *edge_list_read(const char *path, GError **error)
{
    g_autoptr(TextStream) stream = text_stream_open(path, error);
    if (!stream)
        return NULL;
    log_step("reading the lines of the edge list");
    g_autoptr(EdgeRows) rows = edge_rows_new();
    g_autoptr(EdgeList) list = g_new0(EdgeList, 1);
    list->storage = node_names_new();
    Reader reader = {.stream = stream, .rows = rows, .names = list->storage};
    const bool good = read_first_lines(&reader, error) && read_other_lines(&reader, error);
    if (good)
        sort_and_group(list, reader.edges, reader.count);
    g_free(reader.edges);
    return good ? g_steal_pointer(&list) : NULL;
}

void edge_list_free(EdgeList *list)
{
    g_free(list->names);
    g_free(list->turns);
    adjacency_clear(&list->links);
    node_names_free(list->storage);
    g_free(list);
}
