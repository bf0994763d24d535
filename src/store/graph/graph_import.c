#include "store/graph/graph_import.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/log.h"
#include "store/db/batch.h"
#include "store/db/db_atomic.h"
#include "store/link_list.h"
#include "web/domain.h"
#include "web/reason.h"
#include "web/url.h"

#include <sys/stat.h>

#define NO_HOST "(none)"
#define STATUS_OK 200

typedef struct {
    char *name;
    HostId id;
    uint32_t pages;
} Host;

typedef struct {
    GPtrArray *all; /* of Host, by id */
    GHashTable *by_name;
    Host *latest;
} Hosts;

static void host_free(gpointer host)
{
    g_free(((Host *)host)->name);
    g_free(host);
}

static Span host_in_name(const char *name)
{
    const bool is_url =
        name[0] == 'h' && (g_str_has_prefix(name, "http://") || g_str_has_prefix(name, "https://"));
    const Span host = is_url ? url_view(span_of(name)).host : (Span){0};
    return host.length > 0 ? host : SPAN(NO_HOST);
}

static Host *find_host(Hosts *hosts, Span written)
{
    if (hosts->latest && span_equal(written, span_of(hosts->latest->name)))
        return hosts->latest;
    g_autofree char *name = g_ascii_strdown(written.data, (gssize)written.length);
    Host *host = g_hash_table_lookup(hosts->by_name, name);
    if (!host) {
        host = g_new(Host, 1);
        *host = (Host){.name = g_steal_pointer(&name), .id = hosts->all->len + 1};
        g_ptr_array_add(hosts->all, host);
        g_hash_table_insert(hosts->by_name, host->name, host);
    }
    hosts->latest = host;
    return host;
}

static void write_hosts(Db *db, const GPtrArray *hosts)
{
    g_autoptr(DbBatch) batch =
        db_batch_new(db, "INSERT OR FAIL INTO host (id, name, domain, pages) VALUES ", 4);
    for (guint i = 0; i < hosts->len; i++) {
        const Host *host = hosts->pdata[i];
        db_batch_add(batch, DB_ARGS(DB_INT(host->id), DB_TEXT(host->name),
                                    DB_TEXT(domain_of(host->name)), DB_INT(host->pages)));
    }
    db_batch_flush(batch);
}

static void add_url(DbBatch *batch, const PlainGraph *graph, Node node, Host *host)
{
    const bool crawled = graph->positions[node] != IMPORT_NONE;
    const uint32_t depth = graph->depths ? graph->depths[node] : IMPORT_NONE;
    const Node parent = graph->parents ? graph->parents[node] : NODE_NONE;
    host->pages += crawled;
    db_batch_add(batch, DB_ARGS(DB_TEXT(graph->names[node]), DB_INT(host->id),
                                DB_INT(crawled ? STATE_FETCHED : STATE_SKIPPED),
                                crawled ? DB_NULL : DB_TEXT(reason_name(REASON_BUDGET)),
                                depth != IMPORT_NONE ? DB_INT(depth) : DB_NULL,
                                parent != NODE_NONE ? DB_INT(parent + 1) : DB_NULL,
                                DB_INT(URL_FOLLOWED | (depth == 0 ? URL_SEED : 0))));
}

/* The table is new, so SQLite numbers the rows from 1 by itself, which is quicker than binding
 * ids. */
static void write_urls_and_hosts(Db *db, const PlainGraph *graph)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(host_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(hash_string, g_str_equal);
    Hosts hosts = {.all = all, .by_name = by_name};
    g_autoptr(DbBatch) batch = db_batch_new(
        db, "INSERT OR FAIL INTO url (url, host, state, reason, depth, parent, flags) VALUES ", 7);
    for (Node node = 0; node < graph->node_count; node++) {
        log_count(node, graph->node_count);
        add_url(batch, graph, node, find_host(&hosts, host_in_name(graph->names[node])));
    }
    db_batch_flush(batch);
    write_hosts(db, all);
}

static void write_responses(Db *db, const PlainGraph *graph, Usec started_at)
{
    g_autoptr(DbBatch) batch =
        db_batch_new(db, "INSERT OR FAIL INTO response (id, status, fetched_at) VALUES ", 3);
    for (Node node = 0; node < graph->node_count; node++)
        if (graph->positions[node] != IMPORT_NONE)
            db_batch_add(batch, DB_ARGS(DB_INT(node + 1), DB_INT(STATUS_OK),
                                        DB_INT(started_at + MILLISECONDS(graph->positions[node]))));
    db_batch_flush(batch);
}

static void write_links(Db *db, const PlainGraph *graph)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(StoredLink));
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (Node node = 0; node < graph->node_count; node++) {
        log_count(node, graph->node_count);
        const Node *targets = adjacency_begin(graph->links, node);
        g_array_set_size(links, adjacency_degree(graph->links, node));
        for (guint i = 0; i < links->len; i++)
            g_array_index(links, StoredLink, i) =
                (StoredLink){.target = targets[i] + 1, .kind = LINK_A, .region = REGION_CONTENT};
        if (links->len > 0)
            link_list_write(db, node + 1, &g_array_index(links, StoredLink, 0), links->len,
                            scratch);
    }
}

static void write_tally(Db *db, UrlState state, const char *reason, int status, uint32_t count)
{
    if (count > 0)
        db_run(db, "INSERT INTO tally VALUES (?, ?, ?, ?)",
               DB_ARGS(DB_INT(state), DB_TEXT(reason), DB_INT(status), DB_INT(count)));
}

static void write_graph(Db *db, const PlainGraph *graph)
{
    uint32_t crawled = 0;
    for (Node node = 0; node < graph->node_count; node++)
        crawled += graph->positions[node] != IMPORT_NONE;
    const Usec started_at = graph->finished_at - MILLISECONDS(crawled);

    log_step("writing pages");
    write_urls_and_hosts(db, graph);
    log_step("writing responses");
    write_responses(db, graph, started_at);
    log_step("writing the links of pages");
    write_links(db, graph);
    write_tally(db, STATE_FETCHED, "", STATUS_OK, crawled);
    write_tally(db, STATE_SKIPPED, reason_name(REASON_BUDGET), 0, graph->node_count - crawled);
    db_set_meta(db, META_STARTED_AT, started_at);
    db_set_meta(db, META_LINKS, graph->links->start[graph->node_count]);
    db_set_meta(db, META_REVISION, 1);
}

static bool fill(Db *db, const void *graph, GError **error)
{
    db_begin(db);
    write_graph(db, graph);
    return db_commit(db, error);
}

bool graph_import_check(const char *path, GError **error)
{
    struct stat status;
    if (g_str_equal(path, ":memory:"))
        return error_usage(error, "the database must be a file; name one with --db");
    if (stat(path, &status) == 0 && (status.st_size > 0 || !S_ISREG(status.st_mode)))
        return error_usage(error, "%s already exists; name a new database with --db", path);
    return true;
}

bool graph_import(const char *path, const PlainGraph *graph, GError **error)
{
    return db_atomic_write(path, &(DbFill){graph_import_check, fill, graph}, error);
}
