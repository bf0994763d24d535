#include "run/status.h"

#include "base/units.h"
#include "run/cluster/members.h"
#include "run/totals.h"
#include "store/hosts.h"
#include "store/inputs.h"
#include "store/recrawl/revisits.h"

static bool has_unread_list(Db *db)
{
    g_autoptr(GPtrArray) lists = inputs_read_lists(db);
    for (guint i = 0; i < lists->len; i++)
        if (!((const ListRow *)lists->pdata[i])->finished)
            return true;
    return false;
}

Status status_read(Db *db)
{
    Status status = {.tally = tally_read(db), .activity = activity_read(db)};
    const Activity *activity = &status.activity;
    status.running = activity->running && db_has_other_writer(db);
    status.has_work = status.tally.by_state[STATE_QUEUED] > 0 || activity->active_hosts > 0 ||
                      activity->running || has_unread_list(db) || members_has_work(db);
    status.state = status.has_work ? "stopped" : "finished";
    if (status.running)
        status.state = "running";
    status.seconds = (double)MAX(activity->updated_at - activity->run_started_at, 1) / SECONDS(1);
    return status;
}

static char *describe_turn(Db *db, const char *name, Usec due)
{
    HostRow host = {0};
    hosts_find(db, name, &host);
    const char *cause = host.last_start + host.crawl_delay >= due ? "Crawl-delay" : "pacing";
    return g_strdup_printf("%s, due in %s (%s)", name,
                           units_duration(MAX(due - clock_now(), 0)).text,
                           host.not_before >= due ? "paused after a 429, 503 or refusal" : cause);
}

char *status_describe_wait(Db *db, const Activity *activity)
{
    if (members_describe_wait(db))
        return g_strdup(members_describe_wait(db));
    if (activity->in_flight > 0)
        return g_strdup_printf("answers (%s in flight)", units_count(activity->in_flight).text);
    if (activity->resolving > 0)
        return g_strdup_printf("name look-ups (%s)", units_count(activity->resolving).text);
    g_autofree char *name = hosts_name(db, (HostId)activity->next_host);
    return name && activity->active_hosts > 0 ? describe_turn(db, name, activity->next_start)
                                              : g_strdup("more seeds, or a page to fall due");
}

static char *describe_run(const Status *status)
{
    const Activity *activity = &status->activity;
    return g_strdup_printf(
        "%s run: %s from %s; %.1f requests/s, %s/s; longest turn of the loop %s",
        status->running ? "This" : "Last",
        units_duration(activity->updated_at - activity->run_started_at).text,
        units_date(activity->run_started_at).text, (double)activity->run_requests / status->seconds,
        units_size((int64_t)((double)activity->run_bytes / status->seconds)).text,
        units_duration(activity->longest_turn).text);
}

GPtrArray *status_lines(Db *db, const Status *status)
{
    const Activity *activity = &status->activity;
    GPtrArray *lines = totals_lines(db);
    members_add_lines(db, lines);
    if (activity->run_started_at != 0)
        g_ptr_array_add(lines, describe_run(status));
    if (status->running) {
        g_autofree char *wait = status_describe_wait(db, activity);
        g_ptr_array_add(lines, g_strdup_printf("Hosts at work: %s. Waiting for %s.",
                                               units_count(activity->active_hosts).text, wait));
    }
    return lines;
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

static void add_run_json(Db *db, json_t *json, const Status *status)
{
    const Activity *activity = &status->activity;
    g_autofree char *wait = status->running ? status_describe_wait(db, activity) : NULL;
    json_object_set_new(json, "waiting_for", wait ? json_string(wait) : json_null());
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

static json_t *recrawl_json(Db *db)
{
    const RevisitSummary plan = revisits_read_summary(db);
    if (plan.made_at == 0)
        return json_null();
    json_t *layers = json_object();
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        set_count(layers, revisit_layer_name((Layer)layer), plan.pages[layer]);
    int64_t counts[CHANGE_KINDS];
    changes_count(db, clock_now() - DAYS(1), counts);
    json_t *changes = json_object();
    for (int kind = 0; kind < CHANGE_KINDS; kind++)
        set_count(changes, change_kind_name((ChangeKind)kind), counts[kind]);
    return json_pack("{sI sf so so}", "budget", (json_int_t)plan.budget, "freshness",
                     (double)plan.freshness_ppm / 1e6, "layers", layers, "changes_in_last_day",
                     changes);
}

json_t *status_json(Db *db, const Status *status)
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
    add_run_json(db, json, status);
    members_add_json(db, json);
    json_object_set_new(json, "recrawl", recrawl_json(db));
    return json;
}
