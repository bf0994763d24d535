#include "format/browser/report.h"
#include "base/error.h"
#include "base/log.h"
#include "cli/args.h"
#include "cli/audit_plan.h"
#include "format/browser/document.h"
#include "format/output.h"
#include "run/status.h"

#include <unistd.h>

#define DEFAULT_FILE "report.html"

static const Option options[] = {
    {"output", "FILE",
     "Write to this file; - is standard output. Default: " DEFAULT_FILE
     " if standard output is a terminal, else standard output.",
     'o'},
    {"baseline", "FILE", "Also show the faults that are new, or gone, since this earlier crawl.",
     0},
    {"map", "OLD=NEW", "Read the baseline's URLs that begin with OLD as if with NEW. Repeatable.",
     0},
    {"json", NULL, "Write the report's data as one JSON object instead.", 0},
    {0},
};

static const char *output_path(const Args *args)
{
    if (args_has(args, "output"))
        return args_value(args, "output");
    return isatty(STDOUT_FILENO) && !args_has(args, "json") ? DEFAULT_FILE : "-";
}

/* HTML under such a name would only puzzle the program that opens it. */
static bool check_file_name(const char *path, bool as_json, GError **error)
{
    static const char table[] = "for a spreadsheet, run 'evcrawl export --table findings -o "
                                "findings.csv', or press CSV beside a table of the report";
    static const struct {
        const char *suffix;
        const char *advice;
    } others[] = {
        {".csv", table}, {".tsv", table},
        {".xls", table}, {".xlsx", table},
        {".ods", table}, {".pdf", "for a PDF file, print the report from a browser"},
    };
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (output_is_gzip_name(name))
        name[strlen(name) - strlen(".gz")] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (g_str_has_suffix(name, others[i].suffix))
            return error_usage(error, "--output: the report is not a %s file; %s", others[i].suffix,
                               others[i].advice);
    return as_json || !g_str_has_suffix(name, ".json") ||
           error_usage(error, "--output: the report is HTML; add --json for its data");
}

static GString *make_report(Db *db, const ReportBaseline *baseline, bool as_json, GError **error)
{
    db_begin(db);
    const Status status = status_read(db);
    json_auto_t *report = report_json(db, status_json(db, &status), baseline, clock_now());
    if (!db_commit(db, error))
        return NULL;
    return as_json ? g_string_append(document_json(report), "\n")
                   : document_html("report", report, DOCUMENT_FILE);
}

static Audit *audit_of_file(const char *path, GError **error)
{
    g_autoptr(Db) db = db_open(path, DB_READ, error);
    if (!db)
        return NULL;
    db_begin(db);
    g_autoptr(Audit) audit = audit_run(db, NULL);
    return db_commit(db, error) ? g_steal_pointer(&audit) : NULL;
}

static GString *make_report_as_asked(Db *db, const Args *args, GError **error)
{
    const char *path = args_value(args, "baseline");
    if (!path)
        return make_report(db, NULL, args_has(args, "json"), error);
    g_autoptr(UrlMap) map = url_map_of_args(args, error);
    if (!map)
        return NULL;
    g_autoptr(Audit) earlier = audit_of_file(path, error);
    if (!earlier) {
        args_blame("baseline", error);
        return NULL;
    }
    g_autofree char *name = g_filename_display_basename(path);
    return make_report(db, &(ReportBaseline){name, earlier, map}, args_has(args, "json"), error);
}

static bool check_options(const Args *args, GError **error)
{
    if (args_has(args, "map") && !args_has(args, "baseline"))
        return error_usage(error, "--map needs a --baseline");
    return check_file_name(output_path(args), args_has(args, "json"), error);
}

static int report_run(const Args *args, GError **error)
{
    if (!check_options(args, error))
        return ERROR_USAGE;
    const char *path = output_path(args);
    g_autoptr(Db) db = db_open(args_db(args), DB_READ, error);
    g_autoptr(Output) output = db ? output_open(path, db_path(db), error) : NULL;
    g_autoptr(GString) report = output ? make_report_as_asked(db, args, error) : NULL;
    if (!report)
        return ERROR_FAILED;
    output_write(output, span_of_string(report));
    if (!output_commit(output, error))
        return ERROR_FAILED;
    if (output_is_file(output))
        log_info("Wrote %s.", path);
    return 0;
}

const Command command_report = {
    .name = "report",
    .summary = "Write one HTML page: what needs fixing, then charts and a map.",
    .options = (const Option *const[]){options, NULL},
    .run = report_run,
};
