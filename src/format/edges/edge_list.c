#include "format/edges/edge_list.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "format/edges/edge_layout.h"
#include "format/edges/edge_names.h"
#include "graph/array.h"

#define FIRST_CAPACITY 65536

typedef struct {
    Node source;
    Node target;
} Edge;

typedef struct {
    TableReader *table;
    TableHeader header;
    EdgeNames checks;
    NodeNames *names;
    Edge *edges;
    size_t count;
    size_t capacity;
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

/* Files that were joined repeat their header. In a list of words, that row could as well be an edge
 * from "source" to "target", and is kept as one. */
static bool repeats_header(const Reader *reader, TableRow row, Span source)
{
    if (!reader->checks.has_header || reader->checks.kind == NAMES_ANY || span_is_digits(source) ||
        span_contains(source, "/"))
        return false;
    const TableHeader again = table_read_header(reader->table, row);
    return edge_layout_names_both_ends(&again);
}

static bool add_row(Reader *reader, TableRow row, GError **error)
{
    TableHeader *header = &reader->header;
    if (header->width == 0) {
        if (!edge_layout_read_first_row(reader->table, row, header, error))
            return false;
        reader->checks.has_header = header->line > 0;
        if (reader->checks.has_header)
            return true;
    }
    if (row.count != header->width)
        return error_usage(error, "expected %zu fields, as in the first row, but found %zu",
                           header->width, row.count);
    Span ends[2] = {table_cell(row, header->columns[EDGE_SOURCE]),
                    table_cell(row, header->columns[EDGE_TARGET])};
    const int64_t line = table_line(reader->table);
    log_count((uint64_t)line, 0);
    return repeats_header(reader, row, ends[0]) ||
           (edge_names_check(&reader->checks, ends, line, error) && add_edge(reader, ends, error));
}

static bool add_rows(Reader *reader, GError **error)
{
    TableRow row;
    TextStatus status;
    while ((status = table_await_row(reader->table, &row, error)) == TEXT_LINE)
        if (!add_row(reader, row, error))
            return table_blame(reader->table, error);
    return status == TEXT_END &&
           (edge_names_finish(&reader->checks, error) ||
            text_stream_blame(table_stream(reader->table), reader->checks.suspect_line, error));
}

static void sort_and_group(EdgeList *list, Edge *edges, size_t count)
{
    list->node_count = node_names_count(list->storage);
    list->names = node_names_sort(list->storage, &list->positions);
    g_autofree Node *nodes = ARRAY_NEW(Node, list->node_count);
    for (Node node = 0; node < list->node_count; node++)
        nodes[list->positions[node]] = node;

    list->links = adjacency_new(list->node_count, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        edges[i] = (Edge){nodes[edges[i].source], nodes[edges[i].target]};
        list->links.start[edges[i].source + 1]++;
    }
    adjacency_set_starts(&list->links, list->node_count);
    for (size_t i = 0; i < count; i++)
        adjacency_append(&list->links, edges[i].source, edges[i].target);
}

EdgeList *edge_list_read(const char *path, GError **error)
{
    log_step("reading the lines of the edge list");
    g_autoptr(TableReader) table = edge_layout_open(path, error);
    if (!table)
        return NULL;
    g_autoptr(EdgeList) list = g_new0(EdgeList, 1);
    list->storage = node_names_new();
    Reader reader = {.table = table, .names = list->storage};
    const bool good = add_rows(&reader, error);
    if (good)
        sort_and_group(list, reader.edges, reader.count);
    g_free(reader.edges);
    return good ? g_steal_pointer(&list) : NULL;
}

void edge_list_free(EdgeList *list)
{
    g_free(list->names);
    g_free(list->positions);
    adjacency_clear(&list->links);
    node_names_free(list->storage);
    g_free(list);
}
