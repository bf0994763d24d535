#include "format/edges/edge_list.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "format/edges/edge_columns.h"
#include "format/edges/line_file.h"
#include "graph/array.h"

#define PROGRESS_INTERVAL 65536
#define FIRST_CAPACITY 65536

typedef struct {
    Node source;
    Node target;
} Edge;

typedef struct {
    NodeNames *names;
    Edge *edges;
    size_t count;
    size_t capacity;
    EdgeColumns columns;
    uint64_t row_line; /* where the present row began */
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

static bool take_line(Reader *reader, EdgeRows *rows, Span line, GError **error)
{
    const EdgeRow *row = edge_rows_split(rows, line, error);
    if (!row || row->count == 0)
        return row != NULL;
    Span ends[2] = {{0}};
    return edge_columns_pick(&reader->columns, row, ends, error) &&
           (!ends[0].data || add_edge(reader, ends, error));
}

static bool read_lines(Reader *reader, LineFile *file, GError **error)
{
    g_autoptr(EdgeRows) rows = edge_rows_new();
    GError *failure = NULL;
    Span line;
    for (uint64_t number = 1;; number++) {
        if (!edge_rows_unfinished(rows))
            reader->row_line = number;
        if (number % PROGRESS_INTERVAL == 0)
            log_progress("reading edges: %s", units_count((int64_t)reader->count).text);
        if (!line_file_next(file, &line, &failure) || !take_line(reader, rows, line, &failure))
            break;
    }
    if (failure) {
        g_propagate_error(error, failure);
        return false;
    }
    return !edge_rows_unfinished(rows) || error_usage(error, "a quote is never closed");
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
    g_autoptr(LineFile) file = line_file_open(path, error);
    if (!file)
        return NULL;
    g_autoptr(EdgeList) list = g_new0(EdgeList, 1);
    list->storage = node_names_new();
    Reader reader = {.names = list->storage};
    const bool good = read_lines(&reader, file, error);
    if (good)
        sort_and_group(list, reader.edges, reader.count);
    else
        g_prefix_error(error, "%s, line %" G_GUINT64_FORMAT ": ",
                       g_str_equal(path, "-") ? "standard input" : path, reader.row_line);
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
