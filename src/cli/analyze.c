#include "base/error.h"
#include "base/log.h"
#include "cli/graph_options.h"
#include "cli/json.h"
#include "format/analysis/findings.h"
#include "format/edges/edge_list.h"
#include "store/audit/incoming.h"
#include "store/graph/graph_import.h"
#include "store/graph/graph_load.h"
#include "store/graph/scores.h"

#include <stdio.h>
#include <time.h>

typedef struct {
    GraphOptions graph;
    AnalysisOptions analysis;
    uint32_t top;
    uint32_t points;    /* 0 without --over-time */
    bool indexes_links; /* builds the index of incoming links that `serve` uses; skipped for an edge
                         * list */
} Request;

static const Option options[] = {
    {"edges", "FILE",
     "First import this edge list into a new database: SNAP text or CSV, gzipped or not. "
     "- is standard input.",
     0},
    {"over-time", NULL, "Also give the measures as series over the order of the crawl.", 0},
    {"points", "N", "How many points those series have, up to 1000. Default: 20.", 0},
    {"exact", NULL, "Estimate nothing, however long that takes.", 0},
    {"sources", "N",
     "Take distances from this many random nodes, rounded up to a multiple of 64. Default: all "
     "where that is quick, and otherwise at least 256.",
     0},
    {"top", "N", "How many of the highest nodes to list for each score, up to 1000. Default: 5.",
     0},
    {"timings", NULL, "Print the processor time of each step on standard error.", 0},
    {0},
};

static void print_timing(void *data, const char *step)
{
    clock_t *since = data;
    const clock_t now = clock();
    log_warning("%s took %.6f s", step, (double)(now - *since) / CLOCKS_PER_SEC);
    *since = clock();
}

static bool read_request(const Args *args, Request *request, GError **error)
{
    int64_t top = 5;
    int64_t sources = 0;
    int64_t points = args_has(args, "over-time") ? 20 : 0;
    if (!args_count(args, "top", 0, 1000, &top, error) ||
        !args_count(args, "sources", 1, SCHEMA_MAX_ID, &sources, error) ||
        !args_count(args, "points", 1, 1000, &points, error))
        return false;
    *request = (Request){
        .graph = graph_options_read(args, LEVEL_PAGE),
        .analysis.effort = args_has(args, "exact") ? EFFORT_EXACT : EFFORT_USUAL,
        .analysis.step_done = args_has(args, "timings") ? print_timing : NULL,
        .top = (uint32_t)top,
        .points = (uint32_t)points,
        .indexes_links = !args_has(args, "edges"),
    };
    request->analysis.effort.sources = (uint32_t)sources;

    if (sources > 0 && args_has(args, "exact"))
        return error_usage(error, "--exact uses every source, so it cannot go with --sources");
    if (points > 0 && !args_has(args, "over-time"))
        return error_usage(error, "--points needs --over-time");
    if (points > 0 && request->graph.level != LEVEL_PAGE)
        return error_usage(error, "--over-time follows pages, so it needs --level page");
    return true;
}

/* Imports --edges into a new database. At page level the list is already the graph to measure, so
 * `graph` gets it and it need not be read back. */
static bool import_edges(const Args *args, const Request *request, Graph **graph, GError **error)
{
    if (!graph_import_check(args_db(args), error))
        return false;
    g_autoptr(EdgeList) list = edge_list_read(args_value(args, "edges"), error);
    if (!list)
        return false;
    if (list->node_count == 0)
        log_warning("the list has no edges");
    analysis_step_done(&request->analysis, "read_edges");
    const PlainGraph plain = {.node_count = list->node_count,
                              .names = list->names,
                              .links = &list->links,
                              .positions = list->positions,
                              .finished_at = clock_now()};
    if (!graph_import(args_db(args), &plain, error))
        return false;
    analysis_step_done(&request->analysis, "import");
    if (request->graph.level == LEVEL_PAGE)
        *graph = graph_new(list->node_count, &list->links);
    return true;
}

static GArray *follow_over_time(const Graph *graph, const GraphSource *source,
                                const Analysis *analysis, const Request *request)
{
    log_step("finding the order of the crawl");
    g_autofree uint32_t *positions = graph_load_positions(source);
    return series_of(graph, &(SeriesOptions){.positions = positions,
                                             .pagerank = analysis->pagerank,
                                             .with_frontier = request->graph.all_nodes,
                                             .points = request->points,
                                             .effort = request->analysis.effort});
}

static Findings *measure(const Graph *graph, GraphSource *source, const Request *request)
{
    log_step("reading the hosts");
    g_autofree HostId *hosts = graph_source_hosts(source);
    analysis_step_done(&request->analysis, "load");
    Findings *findings = findings_new(analysis_new(graph, hosts, &request->analysis), source,
                                      &request->graph, request->top);
    if (request->points > 0) {
        findings->series = follow_over_time(graph, source, findings->analysis, request);
        analysis_step_done(&request->analysis, "over_time");
    }
    return findings;
}

/* Runs in one transaction: it measures one snapshot, and a kill leaves the old scores whole. */
static Findings *analyze(Db *db, bool writable, Graph **graph, const Request *request,
                         GError **error)
{
    db_begin(db);
    g_autoptr(GraphSource) source = graph_source_open(db, &request->graph);
    if (*graph && (*graph)->node_count != graph_source_node_count(source))
        db_fail(db, "another program changed it after the import");
    if (!*graph)
        *graph = graph_load(db, source);
    if (!db_check(db, error))
        return NULL;

    g_autoptr(Findings) findings = measure(*graph, source, request);
    if (writable)
        scores_store(db, source, &request->graph, *graph, findings->analysis);
    if (writable && request->indexes_links) {
        log_step("indexing incoming links");
        incoming_store(db);
    }
    findings->stored = writable;
    log_step("saving");
    return db_commit(db, error) ? g_steal_pointer(&findings) : NULL;
}

static void print_findings(const Findings *findings, bool as_json)
{
    log_progress_end();
    if (as_json) {
        json_print_line(findings_json(findings));
    } else {
        g_autoptr(GString) text = findings_text(findings);
        fputs(text->str, stdout);
    }
    fflush(stdout);
}

static int run(const Args *args, GError **error)
{
    Request request;
    if (!read_request(args, &request, error))
        return ERROR_USAGE;
    clock_t since = clock();
    request.analysis.data = &since;
    g_autoptr(Graph) graph = NULL;
    if (args_has(args, "edges") && !import_edges(args, &request, &graph, error))
        return ERROR_FAILED;

    g_autoptr(GError) refusal = NULL;
    g_autoptr(Db) db = db_open(args_db(args), DB_WRITE, &refusal);
    if (!db)
        db = db_open(args_db(args), DB_READ, error);
    g_autoptr(Findings) findings = db ? analyze(db, !refusal, &graph, &request, error) : NULL;
    if (!findings)
        return ERROR_FAILED;
    analysis_step_done(&request.analysis, "store");

    print_findings(findings, args_has(args, "json"));
    if (refusal && !db_is_off_limits(db)) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return ERROR_FAILED;
    }
    if (refusal)
        log_warning("the scores were not stored%s: %s",
                    scores_state(db) == SCORES_STALE ? ", and those stored before are stale" : "",
                    refusal->message);
    else
        log_info("Every node's scores are in the view 'scores' of %s.", db_path(db));
    return 0;
}

const Command command_analyze = {
    .name = "analyze",
    .summary = "Measure the graph, and store each node's scores.",
    .options = (const Option *const[]){options, graph_options, json_options, NULL},
    .run = run,
};
