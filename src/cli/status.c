#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "cli/args.h"
#include "cli/json.h"
#include "cli/totals.h"
#include "store/activity.h"
#include "store/hosts.h"
#include "store/inputs.h"
#include "store/tally.h"

#include <stdio.h>

typedef struct {
    Tally tally;
    Activity activity;
    bool running;
    const char *state;
    double seconds; /* of the latest run */
} Status;

static bool has_unread_list(Db *db)
{
    g_autoptr(GPtrArray) lists = inputs_read_lists(db);
    for (guint i = 0; i < lists->len; i++)
        if (!((const ListRow *)lists->pdata[i])->finished)
            return true;
    return false;
}

static Status read_status(Db *db)
{
    Status status = {.tally = tally_read(db), .activity = activity_read(db)};
    const Activity *activity = &status.activity;
    status.running = activity->running && db_has_other_writer(db);
    const bool has_work = status.tally.by_state[STATE_QUEUED] > 0 || activity->active_hosts > 0 ||
                          activity->running || has_unread_list(db);
    status.state = has_work ? "stopped" : "finished";
    if (status.running)
        status.state = "running";
    status.seconds = (double)MAX(activity->updated_at - activity->run_started_at, 1) / SECONDS(1);
    return status;
}

static char *describe_wait(const Activity *activity)
{
    const Usec wait = activity->next_start - clock_now();
    if (activity->in_flight > 0)
        return g_strdup_printf("answers (%s in flight)", units_count(activity->in_flight).text);
    if (activity->resolving > 0)
        return g_strdup_printf("name look-ups (%s)", units_count(activity->resolving).text);
    if (activity->active_hosts == 0)
        return g_strdup("more seeds");
    return g_strdup_printf("a host's delay; the next request is due in %s",
                           units_duration(MAX(wait, 0)).text);
}

static void print_text(Db *db, const Status *status)
{
    const Activity *activity = &status->activity;
    log_result("%s: %s", db_path(db), status->state);
    g_autoptr(GPtrArray) lines = totals_lines(db);
    for (guint i = 0; i < lines->len; i++)
        log_result("%s", (const char *)lines->pdata[i]);
    if (activity->run_started_at == 0)
        return;
    printf("%s run: %s from %s; %.1f requests/s, %s/s; longest turn of the loop %s\n",
           status->running ? "This" : "Last",
           units_duration(activity->updated_at - activity->run_started_at).text,
           units_date(activity->run_started_at).text,
           (double)activity->run_requests / status->seconds,
           units_size((int64_t)((double)activity->run_bytes / status->seconds)).text,
           units_duration(activity->longest_turn).text);
    g_autofree char *wait = describe_wait(activity);
    if (status->running)
        printf("Hosts at work: %s. Waiting for %s.\n", units_count(activity->active_hosts).text,
               wait);
}

static json_t *reasons_json(const Tally *tally)
{
    json_t *reasons = json_object();
    for (int reason = REASON_NONE + 1; reason < REASON_COUNT; reason++) {
        int64_t count = 0;
        for (int state = 0; state < STATE_COUNT; state++)
            count += tally->by_reason[state][reason];
        if (count > 0)
            json_object_set_new(reasons, reason_name((Reason)reason), json_integer(count));
    }
    return reasons;
}

static void set_count(json_t *object, const char *key, int64_t count)
{
    json_object_set_new(object, key, json_integer(count));
}

static void add_run_json(json_t *json, const Status *status)
{
    const Activity *activity = &status->activity;
    g_autofree char *wait = status->running ? describe_wait(activity) : NULL;
    json_object_set_new(json, "waiting_for", json_text(wait));
    set_count(json, "in_flight", status->running ? activity->in_flight : 0);
    set_count(json, "active_hosts", status->running ? activity->active_hosts : 0);
    set_count(json, "requests", activity->run_requests);
    json_object_set_new(json, "seconds", json_real(status->seconds));
    json_object_set_new(json, "requests_per_second",
                        json_real((double)activity->run_requests / status->seconds));
    json_object_set_new(json, "bytes_per_second",
                        json_real((double)activity->run_bytes / status->seconds));
    json_object_set_new(json, "longest_turn_ms", json_real((double)activity->longest_turn / 1000));
}

static void print_json(Db *db, const Status *status)
{
    const Tally *tally = &status->tally;
    json_t *json = json_pack("{ss}", "state", status->state);
    for (int state = 0; state < STATE_COUNT; state++)
        set_count(json, tally_state_name((UrlState)state), tally->by_state[state]);
    json_t *statuses = json_object();
    for (int class = 2; class <= 5; class ++)
        set_count(statuses, (const char[]){(char)('0' + class), 'x', 'x', '\0'},
                  tally->by_class[class]);
    json_object_set_new(json, "statuses", statuses);
    json_object_set_new(json, "reasons", reasons_json(tally));
    set_count(json, "links", db_meta(db, META_LINKS));
    set_count(json, "hosts", hosts_count(db));
    set_count(json, "bytes", db_meta(db, META_BYTES));
    add_run_json(json, status);
    json_print_line(json);
}

static int status_run(const Args *args, GError **error)
{
    g_autoptr(Db) db = db_open(args_db(args), DB_READ, error);
    if (!db)
        return ERROR_FAILED;
    db_begin(db);
    const Status status = read_status(db);
    if (!db_check(db, error))
        return ERROR_FAILED;
    if (args_has(args, "json"))
        print_json(db, &status);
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
