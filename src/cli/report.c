#include "base/error.h"
#include "base/log.h"
#include "cli/args.h"
#include "format/output.h"
#include "run/reporter.h"

#include <unistd.h>

#define DEFAULT_FILE "report.html"

static const Option options[] = {
    {"output", "FILE",
     "Write to this file; - is standard output. Default: " DEFAULT_FILE
     " if standard output is a terminal, else standard output.",
     'o'},
    {0},
};

static const char *output_path(const Args *args)
{
    if (args_has(args, "output"))
        return args_value(args, "output");
    return isatty(STDOUT_FILENO) ? DEFAULT_FILE : "-";
}

static int report_run(const Args *args, GError **error)
{
    const char *path = output_path(args);
    g_autoptr(Db) db = db_open(args_db(args), DB_READ, error);
    g_autoptr(Output) output = db ? output_open(path, db_path(db), error) : NULL;
    g_autoptr(GString) html = output ? reporter_html(db, DOCUMENT_FILE, error) : NULL;
    if (!html)
        return ERROR_FAILED;
    output_write(output, span_of_string(html));
    if (!output_commit(output, error))
        return ERROR_FAILED;
    if (output_is_file(output))
        log_info("Wrote %s; open it in a browser.", path);
    return 0;
}

const Command command_report = {
    .name = "report",
    .summary = "Write one HTML page: what needs fixing, then charts and a map.",
    .options = (const Option *const[]){options, NULL},
    .run = report_run,
};
