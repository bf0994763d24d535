#include "store/graph/graph_nodes.h"

#include "store/url_index.h"

/* One past the greatest id that `sql` finds. */
static size_t id_limit(Db *db, const char *sql)
{
    const int64_t greatest = db_scalar(db, sql, DB_NO_ARGS);
    if (greatest >= 0 && greatest <= SCHEMA_MAX_ID)
        return (size_t)greatest + 1;
    db_fail_as_damaged(db, "an id is out of range");
    return 1;
}

static void read_responses(GraphNodes *nodes)
{
    g_autoptr(DbRows) rows =
        db_query(nodes->db,
                 "SELECT a.id, a.redirect, a.status BETWEEN 200 AND 299 AND u.flags & ? = 0"
                 " AND a.judgement != $JUDGEMENT_CHALLENGE AND a.redirect IS NULL"
                 " FROM response a CROSS JOIN url u ON u.id = a.id",
                 DB_ARGS(DB_INT(URL_SITEMAP | URL_PROBED)));
    while (db_next(nodes->db, rows)) {
        const UrlId id = graph_nodes_url_column(nodes, rows, 0);
        const UrlId redirect = graph_nodes_url_column(nodes, rows, 1);
        if (db_int(rows, 2)) {
            nodes->marks[id] = MARK_PAGE;
        } else if (redirect) {
            nodes->marks[id] = MARK_REDIRECTS;
            nodes->reaches[id] = redirect;
        }
    }
}

/* Where the redirects from `start` end, or 0 if they never do. Marks the way as walked. */
static UrlId walk_redirects(GraphNodes *nodes, UrlId start)
{
    UrlId at = start;
    for (; nodes->marks[at] == MARK_REDIRECTS; at = nodes->reaches[at])
        nodes->marks[at] |= MARK_WALKED | MARK_LOOPS;
    if (nodes->marks[at] & MARK_LOOPS)
        return 0;
    return nodes->marks[at] & MARK_REDIRECTS ? nodes->reaches[at] : at;
}

/* Points each redirect at the end of its chain, in linear time. A walk marks its steps as a loop
 * until it finds an end, so running into its own steps needs no special case. */
static void resolve_redirects(GraphNodes *nodes)
{
    for (UrlId start = 1; start < nodes->url_limit; start++) {
        if (nodes->marks[start] != MARK_REDIRECTS)
            continue;
        const UrlId end = walk_redirects(nodes, start);
        for (UrlId at = start; nodes->marks[at] & MARK_LOOPS && nodes->reaches[at];) {
            const UrlId next = nodes->reaches[at];
            nodes->marks[at] = end ? MARK_REDIRECTS | MARK_WALKED : MARK_LOOPS;
            nodes->reaches[at] = end;
            at = next;
        }
    }
}

static void mark_targets(GraphNodes *nodes)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    g_autoptr(DbRows) rows =
        db_query(nodes->db, "SELECT id, target_bits, links FROM link_list", DB_NO_ARGS);
    while (db_next(nodes->db, rows)) {
        if (!(nodes->marks[graph_nodes_url_column(nodes, rows, 0)] & MARK_PAGE))
            continue;
        link_list_unpack(db_int(rows, 1), db_text(rows, 2), links);
        for (guint i = 0; i < links->len; i++) {
            const StoredLink *link = &g_array_index(links, StoredLink, i);
            if (!graph_nodes_link_counts(nodes, link))
                continue;
            const bool redirects = nodes->marks[link->target] & MARK_REDIRECTS;
            nodes->marks[redirects ? nodes->reaches[link->target] : link->target] |= MARK_TARGET;
        }
    }
}

static uint32_t add_node(GraphNodes *nodes, uint32_t row)
{
    g_array_append_val(nodes->rows, row);
    return nodes->rows->len - 1;
}

static void number_pages(GraphNodes *nodes)
{
    g_autoptr(DbRows) rows = url_index_query_sorted(nodes->db, "SELECT id FROM sorted");
    while (db_next(nodes->db, rows)) {
        const UrlId id = graph_nodes_url_column(nodes, rows, 0);
        if (graph_nodes_has_url(nodes, id))
            nodes->reaches[id] = add_node(nodes, id);
    }
}

/* The SQL function reverse_labels('www.example.org') = 'org.example.www'. */
static void reverse_labels(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const Span name = span_of((const char *)sqlite3_value_text(values[0]));
    char *reversed = g_strnfill(name.length, '.');
    for (Span rest = name; rest.data;) {
        const Span label = span_cut(&rest, '.');
        const size_t end = (size_t)(label.data - name.data) + label.length;
        memcpy(reversed + name.length - end, label.data, label.length);
    }
    sqlite3_result_text(context, reversed, -1, g_free);
}

/* A query of the host table, with the SQL for a node's name between `before` and `after`. */
static const char *sql_with_name(const GraphNodes *nodes, const char *before, const char *after)
{
    g_autofree char *sql =
        g_strconcat(before, nodes->options.reversed_names ? "reverse_labels(" : "(",
                    nodes->options.level == LEVEL_DOMAIN ? "domain)" : "name)", after, NULL);
    return g_intern_string(sql);
}

/* Gives a node to every name that a wanted host has. Returns the node of each host. */
static uint32_t *number_names(GraphNodes *nodes, const bool *wanted, size_t host_limit)
{
    uint32_t *node_of = g_new(uint32_t, host_limit);
    memset(node_of, 0xff, host_limit * sizeof *node_of);
    g_autoptr(DbRows) rows = db_query(
        nodes->db, sql_with_name(nodes, "SELECT id, ", " FROM host ORDER BY 2"), DB_NO_ARGS);
    g_autoptr(GArray) namesakes = g_array_new(FALSE, FALSE, sizeof(HostId));
    for (bool more = db_next(nodes->db, rows); more;) {
        g_autofree char *name = span_dup(db_text(rows, 1));
        uint32_t node = NO_NODE;
        g_array_set_size(namesakes, 0);
        do {
            const HostId host = id_below(db_int(rows, 0), host_limit);
            g_array_append_val(namesakes, host);
            if (wanted[host] && node == NO_NODE)
                node = add_node(nodes, host);
            more = db_next(nodes->db, rows);
        } while (more && span_equal(db_text(rows, 1), span_of(name)));
        for (guint i = 0; i < namesakes->len; i++)
            node_of[g_array_index(namesakes, HostId, i)] = node;
    }
    return node_of;
}

static void number_hosts(GraphNodes *nodes)
{
    const size_t host_limit = id_limit(nodes->db, "SELECT max(id) FROM host");
    g_autofree bool *wanted = g_new0(bool, host_limit);
    g_autoptr(DbRows) rows = db_query(nodes->db, "SELECT id, host FROM url", DB_NO_ARGS);
    while (db_next(nodes->db, rows)) {
        const UrlId id = graph_nodes_url_column(nodes, rows, 0);
        const HostId host = id_below(db_int(rows, 1), host_limit);
        wanted[host] |= graph_nodes_has_url(nodes, id);
        if (!(nodes->marks[id] & MARK_REDIRECTS))
            nodes->reaches[id] = host;
    }

    g_autofree uint32_t *node_of = number_names(nodes, wanted, host_limit);
    for (UrlId id = 0; id < nodes->url_limit; id++)
        if (!(nodes->marks[id] & MARK_REDIRECTS) && nodes->reaches[id] != NO_NODE)
            nodes->reaches[id] = node_of[nodes->reaches[id]];
}

/* A counting sort: each entry of first_page counts down from its node's end to its start. */
static void group_pages(GraphNodes *nodes)
{
    const uint32_t node_count = nodes->rows->len;
    nodes->first_page = g_new0(uint32_t, node_count + 1);
    for (UrlId id = 1; id < nodes->url_limit; id++)
        if (graph_nodes_has_page(nodes, id))
            nodes->first_page[nodes->reaches[id]]++;
    for (uint32_t node = 1; node <= node_count; node++)
        nodes->first_page[node] += nodes->first_page[node - 1];
    nodes->pages = g_new(UrlId, nodes->first_page[node_count] + 1);
    for (UrlId id = (UrlId)nodes->url_limit - 1; id > 0; id--)
        if (graph_nodes_has_page(nodes, id))
            nodes->pages[--nodes->first_page[nodes->reaches[id]]] = id;
}

static void number_nodes(GraphNodes *nodes)
{
    for (UrlId id = 0; id < nodes->url_limit; id++)
        if (!(nodes->marks[id] & MARK_REDIRECTS))
            nodes->reaches[id] = NO_NODE;
    if (nodes->options.level == LEVEL_PAGE) {
        number_pages(nodes);
    } else {
        number_hosts(nodes);
        group_pages(nodes);
    }
    for (UrlId id = 0; id < nodes->url_limit; id++)
        if (nodes->marks[id] & MARK_REDIRECTS)
            nodes->reaches[id] = nodes->reaches[nodes->reaches[id]];
}

GraphNodes *graph_nodes_find(Db *db, const GraphOptions *options)
{
    GraphNodes *nodes = g_new0(GraphNodes, 1);
    nodes->db = db;
    nodes->options = *options;
    nodes->url_limit = id_limit(db, "SELECT max(id) FROM url");
    nodes->marks = g_new0(uint8_t, nodes->url_limit);
    nodes->reaches = g_new0(uint32_t, nodes->url_limit);
    nodes->rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    nodes->name_sql = options->level == LEVEL_PAGE
                          ? "SELECT url FROM url WHERE id = ?"
                          : sql_with_name(nodes, "SELECT ", " FROM host WHERE id = ?");
    if (options->reversed_names)
        sqlite3_create_function(db_handle(db), "reverse_labels", 1,
                                SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, reverse_labels, NULL,
                                NULL);

    read_responses(nodes);
    resolve_redirects(nodes);
    if (options->all_nodes)
        mark_targets(nodes);
    number_nodes(nodes);
    return nodes;
}

void graph_nodes_free(GraphNodes *nodes)
{
    g_free(nodes->marks);
    g_free(nodes->reaches);
    g_array_unref(nodes->rows);
    g_free(nodes->first_page);
    g_free(nodes->pages);
    g_free(nodes);
}
