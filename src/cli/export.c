#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "cli/graph_options.h"
#include "format/backlog.h"
#include "format/export/format.h"
#include "format/export/markdown.h"
#include "format/export/sitemap.h"
#include "format/export/table.h"
#include "format/export/wacz.h"
#include "store/db/snapshot.h"
#include "store/graph/scores.h"
#include "store/views/view_rows.h"

static const Option export_options[] = {
    {"output", "FILE",
     "Write to this file, gzipped if its name ends in .gz; for markdown, to this folder. Default: "
     "standard output.",
     'o'},
    {"format", EXPORT_FORMAT_NAMES, "Default: by the extension of the output, or else csv.", 0},
    {"json", NULL, "The same as --format jsonl.", 0},
    {"table", "VIEW", "Write a view, such as pages or links, instead of the graph.", 0},
    {"node-file", "FILE",
     "Write the nodes and their attributes to this file. Default: beside the output for snap, mtx, "
     "neo4j and commoncrawl; none for csv, tsv and jsonl.",
     0},
    {0},
};

/* What was asked for. */
typedef struct {
    const ExportFormat *format;
    const char *path;      /* NULL for standard output */
    const char *node_path; /* NULL unless given */
    const char *view;      /* NULL unless given */
    GraphOptions graph;
} Request;

static const char *shown(const char *path)
{
    return path && !g_str_equal(path, "-") ? path : "standard output";
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static Request read_request(const Args *args)
{
    Request request = {
        .path = args_value(args, "output"),
        .node_path = args_value(args, "node-file"),
        .view = args_value(args, "table"),
    };
    if (args_has(args, "format"))
        request.format = export_formats[args_choice(args, "format", 0)];
    else
        request.format = args_has(args, "json") ? &export_jsonl : export_format_of(request.path);
    request.graph =
        graph_options_read(args, request.format->reversed_hosts ? LEVEL_HOST : LEVEL_PAGE);
    request.graph.reversed_names = request.format->reversed_hosts;
    return request;
}

/* An option that would do nothing is refused, so that nobody believes it was applied. */
static bool check_request(const Args *args, const Request *request, GError **error)
{
    const ExportFormat *format = request->format;
    const char *graph_option = request->node_path ? "node-file" : graph_options_given(args);
    const char *foreign = export_foreign_extension(request->path);
    if (foreign && !args_has(args, "format") && !args_has(args, "json"))
        return error_usage(error,
                           "cannot write %s files; end the name in .csv, which spreadsheets open, "
                           "or choose a --format",
                           foreign);
    if (args_has(args, "json") && format != &export_jsonl)
        return error_usage(error, "--json contradicts --format %s", format->name);
    if (request->view && !format->rows)
        return error_usage(error, "--table needs the format csv, tsv or jsonl, not %s",
                           format->name);
    if (graph_option && (request->view || !format->write_graph))
        return error_usage(error, "--%s is for the graph, not for %s", graph_option,
                           request->view ? "--table" : format->name);
    if (format == &export_markdown &&
        (!request->path || !request->path[0] || g_str_equal(request->path, "-")))
        return error_usage(error, "markdown is a file for each page; name a folder with -o FOLDER");
    if (format == &export_wacz && !request->path)
        return error_usage(error, "wacz is a ZIP file; name it with -o FILE.wacz");
    if (request->node_path && format->node_file == NODE_FILE_NEVER)
        return error_usage(error, "--node-file: %s holds the nodes in its one file", format->name);
    if (format->reversed_hosts && request->graph.level == LEVEL_PAGE)
        return error_usage(error, "--level: %s holds hosts or domains, not pages", format->name);
    return true;
}

/* Finds the view called `name`, in any letter case. */
static const char *find_view(GStrv views, const char *name, GError **error)
{
    for (char **view = views; *view; view++)
        if (g_ascii_strcasecmp(*view, name) == 0)
            return *view;
    g_autofree char *list = g_strjoinv(", ", views);
    error_set(error, ERROR_USAGE, "--table: there is no view '%s'; choose from %s", name, list);
    return NULL;
}

static bool export_view(Db *db, const Request *request, GError **error)
{
    g_auto(GStrv) views = view_names(db);
    const char *view = db_check(db, error) ? find_view(views, request->view, error) : NULL;
    g_autoptr(Output) output = view ? output_open(request->path, db_path(db), error) : NULL;
    if (!output)
        return false;
    const int64_t count = table_export(db, view, request->format->rows, output);
    if (!db_check(db, error) || !output_commit(output, error))
        return false;
    log_info("Wrote %s row%s of %s to %s, as %s.", units_count(count).text, plural(count), view,
             shown(request->path), request->format->name);
    return true;
}

static bool export_pages(Db *db, const Request *request, GError **error)
{
    SitemapTotals totals;
    if (!sitemap_export(db, request->path, &totals, error))
        return false;
    log_info("Wrote a sitemap of %s URL%s to %s.", units_count(totals.urls).text,
             plural(totals.urls), shown(request->path));
    if (totals.parts > 0)
        log_info("It is an index of %s files beside it: serve them from the root of the site.",
                 units_count(totals.parts).text);
    if (totals.too_long > 0)
        log_info("Left out %s URL%s of 2,048 characters or more, which a sitemap may not hold.",
                 units_count(totals.too_long).text, plural(totals.too_long));
    if (totals.sites > 1)
        log_info("Its URLs are of %s sites; the robots.txt of each must name it.",
                 units_count(totals.sites).text);
    return true;
}

static bool export_contents(Db *db, const Request *request, GError **error)
{
    int64_t pages = 0;
    if (!markdown_export(db, request->path, &pages, error))
        return false;
    log_info("Wrote %s page%s to %s, as markdown.", units_count(pages).text, plural(pages),
             request->path);
    return true;
}

static bool export_archive(Db *db, const Request *request, GError **error)
{
    WaczTotals totals;
    if (!wacz_export(db, request->path, &totals, error))
        return false;
    log_info("Wrote %s page%s in %s WARC file%s to %s, as wacz.", units_count(totals.pages).text,
             plural(totals.pages), units_count(totals.files).text, plural(totals.files),
             shown(request->path));
    return true;
}

/* Whether the stored scores were computed for the graph that is being exported. If there are scores
 * that do not apply, tells the user why they are left out. */
static bool scores_apply(Db *db, const GraphOptions *options)
{
    g_autofree char *wanted = graph_options_text(options);
    g_autofree char *scored = scores_graph(db);
    const bool applies = scores_state(db) == SCORES_CURRENT && g_strcmp0(wanted, scored) == 0;
    if (scored && !applies)
        log_info("The scores are left out, being %s; run 'evcrawl analyze %s'.",
                 g_str_equal(wanted, scored) ? "stale" : "of another graph", wanted);
    return applies;
}

/* NULL if no node file is to be written. */
static char *choose_node_path(const Request *request, const Output *edges)
{
    const ExportFormat *format = request->format;
    if (request->node_path || !format->node_extension || !output_is_file(edges))
        return g_strdup(request->node_path);
    g_autofree char *ending = g_strconcat(".nodes", format->node_extension, NULL);
    return export_path_beside(request->path, ending);
}

static bool write_graph(Db *db, const Request *request, Output *edges, Output *nodes,
                        GError **error)
{
    const ExportFormat *format = request->format;
    const bool has_attributes = nodes ? !format->reversed_hosts : !format->write_nodes;
    g_autoptr(GraphWalk) walk =
        walk_open(db, &request->graph, has_attributes && scores_apply(db, &request->graph));
    if (!db_check(db, error))
        return false;
    format->write_graph(format, walk, edges);
    if (!db_check(db, error) || !output_finish(edges, error))
        return false;
    if (nodes)
        format->write_nodes(format, walk, nodes);
    if (!db_check(db, error) || (nodes && !output_commit(nodes, error)) ||
        !output_commit(edges, error))
        return false;

    const int64_t edge_count = (int64_t)walk_edge_count(walk);
    log_info("Wrote %s edge%s between %s node%s to %s, as %s (%s).", units_count(edge_count).text,
             plural(edge_count), units_count(walk->node_count).text, plural(walk->node_count),
             shown(request->path), format->name, walk->options);
    return true;
}

static bool export_graph(Db *db, const Request *request, GError **error)
{
    g_autoptr(Output) edges = output_open(request->path, db_path(db), error);
    if (!edges)
        return false;
    g_autofree char *node_path = choose_node_path(request, edges);
    if (!node_path && request->format->node_file == NODE_FILE_REQUIRED)
        return error_usage(error, "%s is two files; name one with -o FILE or --node-file FILE",
                           request->format->name);
    g_autoptr(Output) nodes = node_path ? output_open(node_path, db_path(db), error) : NULL;
    if (node_path && !nodes)
        return false;
    if (nodes && output_same_place(edges, nodes))
        return error_usage(error, "--node-file: the edges go to %s already", shown(node_path));

    if (!write_graph(db, request, edges, nodes, error))
        return false;
    if (nodes)
        log_info("The nodes are in %s.", shown(node_path));
    else if (request->format->node_file == NODE_FILE_BESIDE)
        log_info("For the names behind the numbers, add --node-file FILE.");
    return true;
}

static bool export_snapshot(const char *path, const Request *request, GError **error)
{
    g_autoptr(Db) db = snapshot_open(path, error);
    if (!db)
        return false;
    backlogs_begin(db);
    if (request->view)
        return export_view(db, request, error);
    if (request->format->write_graph)
        return export_graph(db, request, error);
    if (request->format == &export_markdown)
        return export_contents(db, request, error);
    if (request->format == &export_wacz)
        return export_archive(db, request, error);
    return export_pages(db, request, error);
}

static int run_export(const Args *args, GError **error)
{
    const Request request = read_request(args);
    if (!check_request(args, &request, error))
        return ERROR_USAGE;
    const bool is_read = export_snapshot(args_db(args), &request, error);
    const bool is_written = backlogs_end(is_read ? error : NULL);
    return is_read && is_written ? 0 : ERROR_FAILED;
}

const Command command_export = {
    .name = "export",
    .summary = "Write the link graph, or a view, for other tools.",
    .options = (const Option *const[]){export_options, graph_options, NULL},
    .run = run_export,
};
