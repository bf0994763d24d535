#include "format/browser/report.h"
#include "base/error.h"
#include "base/log.h"
#include "cli/args.h"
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
    {"json", NULL, "Write the report's data as one JSON object instead.", 0},
    {0},
};

static const char *output_path(const Args *args)
{
    if (args_has(args, "output"))
        return args_value(args, "output");
    return isatty(STDOUT_FILENO) && !args_has(args, "json") ? DEFAULT_FILE : "-";
}

static GString *make_report(Db *db, bool as_json, GError **error)
{
    db_begin(db);
    const Status status = status_read(db);
    json_auto_t *report = report_json(db, status_json(db, &status), clock_now());
    if (!db_commit(db, error))
        return NULL;
    return as_json ? g_string_append(document_json(report), "\n")
                   : document_html("report", report, DOCUMENT_FILE);
}

static int report_run(const Args *args, GError **error)
{
    const char *path = output_path(args);
    g_autoptr(Db) db = db_open(args_db(args), DB_READ, error);
    g_autoptr(Output) output = db ? output_open(path, db_path(db), error) : NULL;
    g_autoptr(GString) report = output ? make_report(db, args_has(args, "json"), error) : NULL;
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
