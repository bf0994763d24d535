#include "run/status.h"
#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "cli/args.h"
#include "cli/json.h"
#include "cli/totals.h"
#include "run/cluster/members.h"

#include <stdio.h>

static void print_text(Db *db, const Status *status)
{
    const Activity *activity = &status->activity;
    log_result("%s: %s", db_path(db), status->state);
    g_autoptr(GPtrArray) lines = totals_lines(db);
    for (guint i = 0; i < lines->len; i++)
        log_result("%s", (const char *)lines->pdata[i]);
    members_print(db);
    if (activity->run_started_at == 0)
        return;
    printf("%s run: %s from %s; %.1f requests/s, %s/s; longest turn of the loop %s\n",
           status->running ? "This" : "Last",
           units_duration(activity->updated_at - activity->run_started_at).text,
           units_date(activity->run_started_at).text,
           (double)activity->run_requests / status->seconds,
           units_size((int64_t)((double)activity->run_bytes / status->seconds)).text,
           units_duration(activity->longest_turn).text);
    g_autofree char *wait = status_describe_wait(db, activity);
    if (status->running)
        printf("Hosts at work: %s. Waiting for %s.\n", units_count(activity->active_hosts).text,
               wait);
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
