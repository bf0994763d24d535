#include "store/graph_source.h"

#include "base/log.h"
#include "base/sort.h"
#include "store/link_list.h"

#define NO_NODE UINT32_MAX

/* What is known of a URL. */
enum {
    MARK_PAGE = 1 << 0,      /* it answered 2xx */
    MARK_TARGET = 1 << 1,    /* a link that counts leads here */
    MARK_REDIRECTS = 1 << 2, /* it leads somewhere else */
    MARK_WALKED = 1 << 3,    /* its redirects have been, or are being, followed */
    MARK_LOOPS = 1 << 4,     /* they never end */
};

struct GraphSource {
    Db *db;
    GraphOptions options;

    size_t url_limit; /* one past the greatest UrlId */
    uint8_t *marks;
    /* By UrlId, the node that a link to the URL reaches. Until the nodes are numbered, a URL that
     * redirects holds the UrlId it leads to instead. */
    uint32_t *reaches;

    GArray *rows; /* by node: see graph_source_row() */
    /* Above page level, the pages of node n are pages[first_page[n]] up to first_page[n + 1]. */
    uint32_t *first_page;
    UrlId *pages;

    uint32_t *tally; /* by node; all zero between calls */
    GArray *links;
    GArray *targets;
    GArray *weights;
    const char *name_sql;
    GString *name;
    DbRows *urls;       /* in order, for graph_source_name_in_turn(); or NULL */
    uint32_t next_turn; /* the least node that they have yet to pass */
};

char *graph_options_text(const GraphOptions *options)
{
    static const char *const levels[] = {"page", "host", "domain"};
    return g_strdup_printf("--level %s --nodes %s%s%s", levels[options->level],
                           options->all_nodes ? "all" : "fetched",
                           options->content_only ? " --region content" : "",
                           options->with_nofollow ? " --with-nofollow" : "");
}

/* One past the greatest id that `sql` finds. */
static size_t id_limit(Db *db, const char *sql)
{
    const int64_t greatest = db_scalar(db, sql, DB_NO_ARGS);
    if (greatest >= 0 && greatest <= SCHEMA_MAX_ID)
        return (size_t)greatest + 1;
    db_fail_as_damaged(db, "an id is out of range");
    return 1;
}

/* An id that is safe as an index whatever the file holds. No row has the id 0. */
static uint32_t id_below(int64_t id, size_t limit)
{
    return (uint64_t)id < limit ? (uint32_t)id : 0;
}

static UrlId url_column(const GraphSource *source, DbRows *rows, int column)
{
    return id_below(db_int(rows, column), source->url_limit);
}

static void read_answers(GraphSource *source)
{
    g_autoptr(DbRows) rows =
        db_query(source->db,
                 "SELECT a.id, a.redirect, a.status BETWEEN 200 AND 299 AND u.flags & ? = 0"
                 " FROM answer a CROSS JOIN url u ON u.id = a.id",
                 DB_ARGS(DB_INT(URL_SITEMAP | URL_PROBED)));
    while (db_next(source->db, rows)) {
        const UrlId id = url_column(source, rows, 0);
        const UrlId redirect = url_column(source, rows, 1);
        if (db_int(rows, 2)) {
            source->marks[id] = MARK_PAGE;
        } else if (redirect) {
            source->marks[id] = MARK_REDIRECTS;
            source->reaches[id] = redirect;
        }
    }
}

/* Where the redirects from `start` end, or 0 if they never do. Marks the way as walked. */
static UrlId walk_redirects(GraphSource *source, UrlId start)
{
    UrlId at = start;
    for (; source->marks[at] == MARK_REDIRECTS; at = source->reaches[at])
        source->marks[at] |= MARK_WALKED | MARK_LOOPS;
    if (source->marks[at] & MARK_LOOPS)
        return 0;
    return source->marks[at] & MARK_REDIRECTS ? source->reaches[at] : at;
}

/* Points each redirect at the end of its chain, in time linear in their number. A walk takes its
 * own steps for a loop until it finds an end, so that meeting itself is no special case. */
static void resolve_redirects(GraphSource *source)
{
    for (UrlId start = 1; start < source->url_limit; start++) {
        if (source->marks[start] != MARK_REDIRECTS)
            continue;
        const UrlId end = walk_redirects(source, start);
        for (UrlId at = start; source->marks[at] & MARK_LOOPS && source->reaches[at];) {
            const UrlId next = source->reaches[at];
            source->marks[at] = end ? MARK_REDIRECTS | MARK_WALKED : MARK_LOOPS;
            source->reaches[at] = end;
            at = next;
        }
    }
}

static bool link_counts(const GraphSource *source, const StoredLink *link)
{
    return (link->kind == LINK_A || link->kind == LINK_FRAME || link->kind == LINK_REFRESH) &&
           (!link->nofollow || source->options.with_nofollow) &&
           (link->region == REGION_CONTENT || !source->options.content_only) &&
           link->target < source->url_limit;
}

static void mark_targets(GraphSource *source)
{
    g_autoptr(DbRows) rows =
        db_query(source->db, "SELECT id, target_bits, links FROM link_list", DB_NO_ARGS);
    while (db_next(source->db, rows)) {
        if (!(source->marks[url_column(source, rows, 0)] & MARK_PAGE))
            continue;
        link_list_unpack(db_int(rows, 1), db_text(rows, 2), source->links);
        for (guint i = 0; i < source->links->len; i++) {
            const StoredLink *link = &g_array_index(source->links, StoredLink, i);
            if (!link_counts(source, link))
                continue;
            const bool redirects = source->marks[link->target] & MARK_REDIRECTS;
            source->marks[redirects ? source->reaches[link->target] : link->target] |= MARK_TARGET;
        }
    }
}

static bool makes_node(const GraphSource *source, UrlId id)
{
    return id != 0 && source->marks[id] & (MARK_PAGE | MARK_TARGET);
}

static uint32_t add_node(GraphSource *source, uint32_t row)
{
    g_array_append_val(source->rows, row);
    return source->rows->len - 1;
}

static void number_pages(GraphSource *source)
{
    g_autoptr(DbRows) rows = db_query(source->db, "SELECT id FROM url ORDER BY url", DB_NO_ARGS);
    while (db_next(source->db, rows)) {
        const UrlId id = url_column(source, rows, 0);
        if (makes_node(source, id))
            source->reaches[id] = add_node(source, id);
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
static const char *sql_with_name(const GraphSource *source, const char *before, const char *after)
{
    g_autofree char *sql =
        g_strconcat(before, source->options.reversed_names ? "reverse_labels(" : "(",
                    source->options.level == LEVEL_DOMAIN ? "domain)" : "name)", after, NULL);
    return g_intern_string(sql);
}

/* Gives a node to every name that a wanted host has. Returns the node of each host. */
static uint32_t *number_names(GraphSource *source, const bool *wanted, size_t host_limit)
{
    uint32_t *node_of = g_new(uint32_t, host_limit);
    memset(node_of, 0xff, host_limit * sizeof *node_of);
    g_autoptr(DbRows) rows = db_query(
        source->db, sql_with_name(source, "SELECT id, ", " FROM host ORDER BY 2"), DB_NO_ARGS);
    g_autoptr(GArray) namesakes = g_array_new(FALSE, FALSE, sizeof(HostId));
    for (bool more = db_next(source->db, rows); more;) {
        g_autofree char *name = span_dup(db_text(rows, 1));
        uint32_t node = NO_NODE;
        g_array_set_size(namesakes, 0);
        do {
            const HostId host = id_below(db_int(rows, 0), host_limit);
            g_array_append_val(namesakes, host);
            if (wanted[host] && node == NO_NODE)
                node = add_node(source, host);
            more = db_next(source->db, rows);
        } while (more && span_equal(db_text(rows, 1), span_of(name)));
        for (guint i = 0; i < namesakes->len; i++)
            node_of[g_array_index(namesakes, HostId, i)] = node;
    }
    return node_of;
}

static void number_hosts(GraphSource *source)
{
    const size_t host_limit = id_limit(source->db, "SELECT max(id) FROM host");
    g_autofree bool *wanted = g_new0(bool, host_limit);
    g_autoptr(DbRows) rows = db_query(source->db, "SELECT id, host FROM url", DB_NO_ARGS);
    while (db_next(source->db, rows)) {
        const UrlId id = url_column(source, rows, 0);
        const HostId host = id_below(db_int(rows, 1), host_limit);
        wanted[host] |= makes_node(source, id);
        if (!(source->marks[id] & MARK_REDIRECTS))
            source->reaches[id] = host;
    }

    g_autofree uint32_t *node_of = number_names(source, wanted, host_limit);
    for (UrlId id = 0; id < source->url_limit; id++)
        if (!(source->marks[id] & MARK_REDIRECTS) && source->reaches[id] != NO_NODE)
            source->reaches[id] = node_of[source->reaches[id]];
}

static bool is_page_of_a_node(const GraphSource *source, UrlId id)
{
    return source->marks[id] & MARK_PAGE && source->reaches[id] != NO_NODE;
}

/* A counting sort: each entry of first_page counts down from its node's end to its start. */
static void group_pages(GraphSource *source)
{
    const uint32_t node_count = source->rows->len;
    source->first_page = g_new0(uint32_t, node_count + 1);
    for (UrlId id = 1; id < source->url_limit; id++)
        if (is_page_of_a_node(source, id))
            source->first_page[source->reaches[id]]++;
    for (uint32_t node = 1; node <= node_count; node++)
        source->first_page[node] += source->first_page[node - 1];
    source->pages = g_new(UrlId, source->first_page[node_count] + 1);
    for (UrlId id = (UrlId)source->url_limit - 1; id > 0; id--)
        if (is_page_of_a_node(source, id))
            source->pages[--source->first_page[source->reaches[id]]] = id;
}

static void number_nodes(GraphSource *source)
{
    for (UrlId id = 0; id < source->url_limit; id++)
        if (!(source->marks[id] & MARK_REDIRECTS))
            source->reaches[id] = NO_NODE;
    if (source->options.level == LEVEL_PAGE) {
        number_pages(source);
    } else {
        number_hosts(source);
        group_pages(source);
    }
    for (UrlId id = 0; id < source->url_limit; id++)
        if (source->marks[id] & MARK_REDIRECTS)
            source->reaches[id] = source->reaches[source->reaches[id]];
}

GraphSource *graph_source_open(Db *db, const GraphOptions *options)
{
    GraphSource *source = g_new0(GraphSource, 1);
    source->db = db;
    source->options = *options;
    source->url_limit = id_limit(db, "SELECT max(id) FROM url");
    source->marks = g_new0(uint8_t, source->url_limit);
    source->reaches = g_new0(uint32_t, source->url_limit);
    source->rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    source->links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    source->targets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    source->weights = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    source->name = g_string_new(NULL);
    source->name_sql = options->level == LEVEL_PAGE
                           ? "SELECT url FROM url WHERE id = ?"
                           : sql_with_name(source, "SELECT ", " FROM host WHERE id = ?");
    if (options->reversed_names)
        sqlite3_create_function(db_handle(db), "reverse_labels", 1,
                                SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, reverse_labels, NULL,
                                NULL);

    log_step("finding the nodes");
    read_answers(source);
    resolve_redirects(source);
    if (options->all_nodes)
        mark_targets(source);
    number_nodes(source);
    source->tally = g_new0(uint32_t, source->rows->len + 1);
    return source;
}

void graph_source_free(GraphSource *source)
{
    db_rows_end(source->urls);
    g_free(source->marks);
    g_free(source->reaches);
    g_array_unref(source->rows);
    g_free(source->first_page);
    g_free(source->pages);
    g_free(source->tally);
    g_array_unref(source->links);
    g_array_unref(source->targets);
    g_array_unref(source->weights);
    g_string_free(source->name, TRUE);
    g_free(source);
}

uint32_t graph_source_node_count(const GraphSource *source)
{
    return source->rows->len;
}

uint32_t graph_source_row(const GraphSource *source, uint32_t node)
{
    return g_array_index(source->rows, uint32_t, node);
}

uint32_t *graph_source_stored_order(const GraphSource *source)
{
    const uint32_t count = source->rows->len;
    uint32_t row_limit = 0;
    for (uint32_t node = 0; node < count; node++)
        row_limit = MAX(row_limit, graph_source_row(source, node) + 1);
    g_autofree uint32_t *node_plus_one = g_new0(uint32_t, row_limit + 1);
    for (uint32_t node = 0; node < count; node++)
        node_plus_one[graph_source_row(source, node)] = node + 1;

    uint32_t *order = g_new0(uint32_t, count + 1);
    uint32_t filled = 0;
    for (uint32_t row = 0; row < row_limit; row++)
        if (node_plus_one[row] > 0)
            order[filled++] = node_plus_one[row] - 1;
    if (filled < count)
        db_fail(source->db, "the database is damaged: an index lists a row twice");
    return order;
}

uint32_t graph_source_pages(const GraphSource *source, uint32_t node)
{
    if (source->first_page)
        return source->first_page[node + 1] - source->first_page[node];
    return source->marks[graph_source_row(source, node)] & MARK_PAGE ? 1 : 0;
}

Span graph_source_name(GraphSource *source, uint32_t node)
{
    g_autoptr(DbRows) rows =
        db_query(source->db, source->name_sql, DB_ARGS(DB_INT(graph_source_row(source, node))));
    const Span name = db_next(source->db, rows) ? db_text(rows, 0) : SPAN("");
    g_string_append_len(g_string_truncate(source->name, 0), name.data, (gssize)name.length);
    return span_of_string(source->name);
}

Span graph_source_name_in_turn(GraphSource *source, uint32_t node)
{
    if (source->options.level != LEVEL_PAGE)
        return graph_source_name(source, node);
    if (!source->urls || node < source->next_turn) {
        db_rows_end(source->urls);
        source->urls = db_query(source->db, "SELECT id, url FROM url ORDER BY url", DB_NO_ARGS);
    }
    source->next_turn = node + 1;
    while (db_next(source->db, source->urls))
        if (db_int(source->urls, 0) == graph_source_row(source, node))
            return db_text(source->urls, 1);
    return SPAN("");
}

HostId *graph_source_hosts(const GraphSource *source)
{
    if (source->options.level != LEVEL_PAGE)
        return g_memdup2(source->rows->data, source->rows->len * sizeof(HostId));
    HostId *hosts = g_new0(HostId, source->rows->len);
    g_autoptr(DbRows) rows = db_query(source->db, "SELECT id, host FROM url", DB_NO_ARGS);
    while (db_next(source->db, rows)) {
        const UrlId id = url_column(source, rows, 0);
        if (makes_node(source, id) && source->reaches[id] != NO_NODE)
            hosts[source->reaches[id]] = (HostId)db_int(rows, 1);
    }
    return hosts;
}

Usec *graph_source_fetch_times(const GraphSource *source)
{
    Usec *times = g_new(Usec, source->rows->len);
    for (uint32_t node = 0; node < source->rows->len; node++)
        times[node] = USEC_NEVER;
    g_autoptr(DbRows) rows = db_query(source->db, "SELECT id, fetched_at FROM answer", DB_NO_ARGS);
    while (db_next(source->db, rows)) {
        const UrlId id = url_column(source, rows, 0);
        if (is_page_of_a_node(source, id))
            times[source->reaches[id]] = MIN(times[source->reaches[id]], db_int(rows, 1));
    }
    return times;
}

static void tally_page(GraphSource *source, uint32_t node, UrlId page)
{
    link_list_read(source->db, page, source->links);
    guint count = source->targets->len;
    g_array_set_size(source->targets, count + source->links->len);
    for (guint i = 0; i < source->links->len; i++) {
        const StoredLink *link = &g_array_index(source->links, StoredLink, i);
        const uint32_t target = link_counts(source, link) ? source->reaches[link->target] : NO_NODE;
        if (target == NO_NODE || target == node)
            continue;
        if (source->tally[target] == 0)
            g_array_index(source->targets, uint32_t, count++) = target;
        source->tally[target] += source->tally[target] < UINT32_MAX;
    }
    g_array_set_size(source->targets, count);
}

/* Lists the node's targets, unordered, and leaves their weights in the tally. */
static void tally_node(GraphSource *source, uint32_t node)
{
    g_array_set_size(source->targets, 0);
    for (uint32_t i = 0; i < graph_source_pages(source, node); i++)
        tally_page(source, node,
                   source->first_page ? source->pages[source->first_page[node] + i]
                                      : graph_source_row(source, node));
}

GraphEdges graph_source_edges(GraphSource *source, uint32_t node)
{
    tally_node(source, node);
    const uint32_t count = source->targets->len;
    uint32_t *targets = (uint32_t *)(void *)source->targets->data;
    uint32_t *weights = (uint32_t *)(void *)g_array_set_size(source->weights, count)->data;
    sort_numbers(targets, count, weights);
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = source->tally[targets[i]];
        source->tally[targets[i]] = 0;
    }
    return (GraphEdges){targets, weights, count};
}
