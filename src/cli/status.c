#include "run/status.h"
#include "base/error.h"
#include "base/log.h"
#include "cli/args.h"
#include "cli/json.h"

static void print_text(Db *db, const Status *status)
{
    log_result("%s: %s", db_path(db), status->state);
    g_autoptr(GPtrArray) lines = status_lines(db, status);
    for (guint i = 0; i < lines->len; i++)
        log_result("%s", (const char *)lines->pdata[i]);
}

static int status_run(const Args *args, GError **error)
{
    g_autoptr(Db) db = db_open(args_db(args), DB_READ, error);
    if (!db)
        return ERROR_FAILED;
    db_begin(db);
    log_step("reading the totals");
    const Status status = status_read(db);
    log_progress_end();
    if (!db_check(db, error))
        return ERROR_FAILED;
    if (args_has(args, "json"))
        json_print_line(status_json(db, &status));
    else
        print_text(db, &status);
    return db_check(db, error) ? 0 : ERROR_FAILED;
}

const Command command_status = {
    .name = "status",
    .summary = "Show totals, rates, and what a running crawl is waiting for.",
    .options = (const Option *const[]){json_options, NULL},
    .run = status_run,
};
