#include "run/cluster/membership.h"

#include "base/error.h"
#include "base/log.h"
#include "crawl/cluster/cluster.h"
#include "net/redis.h"
#include "net/timer.h"
#include "run/cluster/shared_settings.h"
#include "store/cluster.h"

#define RETRY_INTERVAL MILLISECONDS(200)
#define FIRST_CONTACT SECONDS(3)
#define LEAVING_TIME SECONDS(3)

static const unsigned char state_lua[] = {
#include "run/cluster/state.lua.inc"
};
static const unsigned char join_lua[] = {
#include "run/cluster/join.lua.inc"
};
static const unsigned char sync_lua[] = {
#include "run/cluster/sync.lua.inc"
};

/* The Redis call to make next, or whose reply is awaited. Any trouble leads back to STEP_LOAD. */
typedef enum {
    STEP_TRIAL,
    STEP_LOAD,
    STEP_JOIN,
    STEP_SYNC,
} Step;

struct Membership {
    struct event_base *base;
    struct event *alarm;
    const Settings *settings;
    RedisUrl url;
    Redis *redis;
    char *key;
    char *token;
    char *name;
    char *sync_digest;
    json_t *shared;
    Crawl *crawl;
    ClusterNode *node;

    Step step;
    bool is_waiting;
    Usec retry_at;
    Usec trial_ends;
    char *problem; /* why Redis is unavailable, while it is */
    GError *failure;
};

static void fail(Membership *membership, ErrorCode code, const char *problem)
{
    g_autofree char *printable = log_printable(problem);
    if (!membership->failure)
        error_set(&membership->failure, code, "cannot work in the cluster redis://%s/%s: %s",
                  membership->url.shown, membership->url.name, printable);
}

static bool check(const Membership *membership, GError **error)
{
    if (membership->failure)
        g_propagate_error(error, g_error_copy(membership->failure));
    return !membership->failure;
}

static void begin_again(Membership *membership, Usec when)
{
    membership->retry_at = when;
    if (membership->crawl) {
        membership->step = STEP_LOAD;
        cluster_cut_off(membership->node, clock_now());
    }
}

static void note_trouble(Membership *membership, const char *problem)
{
    if (membership->crawl && !membership->problem)
        log_warning("Redis at %s: %s. The crawl waits for it.", membership->url.shown, problem);
    g_free(membership->problem);
    membership->problem = g_strdup(problem);
    begin_again(membership, clock_now() + RETRY_INTERVAL);
}

static void take_reply(Membership *membership, const json_t *reply, const RedisResult *result)
{
    const char *refusal = json_string_value(json_object_get(reply, "refusal"));
    const Usec retry_at = clock_now() + RETRY_INTERVAL;
    if (json_object_get(reply, "may_pass") && retry_at + RETRY_INTERVAL < membership->trial_ends) {
        begin_again(membership, retry_at);
    } else if (refusal) {
        fail(membership, membership->step == STEP_SYNC ? ERROR_FAILED : ERROR_USAGE, refusal);
    } else if (json_object_get(reply, "rejoin")) {
        begin_again(membership, 0);
    } else if (membership->step == STEP_TRIAL) {
        membership->step = STEP_LOAD;
    } else if (membership->step == STEP_JOIN) {
        cluster_joined(membership->node, clock_now(), reply);
        membership->step = STEP_SYNC;
    } else {
        cluster_take_reply(membership->node, clock_now(), reply, result->strings + 1,
                           result->count - 1);
    }
}

static void take_script_result(Membership *membership, const RedisResult *result)
{
    json_auto_t *reply = json_loadb(result->strings[0].data, result->strings[0].length, 0, NULL);
    if (!json_is_object(reply)) {
        fail(membership, ERROR_FAILED, "the server does not answer as Redis does");
        return;
    }
    if (membership->problem && membership->crawl)
        log_info("Redis at %s is back.", membership->url.shown);
    g_clear_pointer(&membership->problem, g_free);
    take_reply(membership, reply, result);
}

static const char *describe_refusal(const RedisResult *result)
{
    if (!result->problem)
        return "it answered nothing";
    /* Redis before version 7 does not know a script's "#!lua" line, and reports a syntax error. */
    return strstr(result->problem, "near '#'") ? "it needs Redis 7 or later" : result->problem;
}

static void on_result(const RedisResult *result, void *user)
{
    Membership *membership = user;
    membership->is_waiting = false;
    if (result->outcome == REDIS_UNAVAILABLE) {
        note_trouble(membership, result->problem);
    } else if (result->outcome == REDIS_REFUSED || result->count == 0) {
        fail(membership, ERROR_FAILED, describe_refusal(result));
    } else if (membership->step == STEP_LOAD) {
        g_free(membership->sync_digest);
        membership->sync_digest = span_dup(result->strings[0]);
        membership->step = STEP_JOIN;
    } else {
        take_script_result(membership, result);
    }
}

static char *whole_script(const unsigned char *body)
{
    return g_strconcat((const char *)state_lua, (const char *)body, NULL);
}

static void send_words(Membership *membership, const Span *words, size_t count)
{
    membership->is_waiting = true;
    redis_send(membership->redis, words, count);
}

static void call_script(Membership *membership, const char *command, const char *script,
                        const ClusterReport *report)
{
    json_object_set_new(report->fields, "token", json_string(membership->token));
    g_autofree char *fields = json_dumps(report->fields, JSON_COMPACT);
    const Span head[] = {span_of(command), span_of(script), SPAN("1"), span_of(membership->key),
                         span_of(fields)};
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Span));
    g_array_append_vals(words, head, G_N_ELEMENTS(head));
    for (guint i = 0; report->batches && i < report->batches->len; i++) {
        const Span batch = span_of(report->batches->pdata[i]);
        g_array_append_val(words, batch);
    }
    send_words(membership, (const Span *)(void *)words->data, words->len);
}

/* Takes `fields`. */
static void send_join(Membership *membership, json_t *fields)
{
    g_auto(ClusterReport) request = {.fields = fields};
    g_autofree char *script = whole_script(join_lua);
    json_object_set(fields, "terms", membership->shared);
    json_object_set_new(fields, "name", json_string(membership->name));
    call_script(membership, "EVAL", script, &request);
}

static void send_next(Membership *membership, Usec now, bool has_more_seeds)
{
    if (membership->step == STEP_LOAD) {
        g_autofree char *script = whole_script(sync_lua);
        send_words(membership, (const Span[]){SPAN("SCRIPT"), SPAN("LOAD"), span_of(script)}, 3);
    } else if (membership->step == STEP_JOIN) {
        send_join(membership, cluster_join_request(membership->node));
    } else {
        g_auto(ClusterReport) report = cluster_report(membership->node, now, has_more_seeds);
        call_script(membership, "EVALSHA", membership->sync_digest, &report);
    }
}

Usec membership_wake_time(const Membership *membership)
{
    if (membership->is_waiting || membership->failure)
        return USEC_NEVER;
    return membership->step == STEP_SYNC ? cluster_report_time(membership->node)
                                         : membership->retry_at;
}

bool membership_work(Membership *membership, bool has_more_seeds, GError **error)
{
    const Usec now = clock_now();
    if (now >= membership_wake_time(membership))
        send_next(membership, now, has_more_seeds);
    return check(membership, error);
}

static void wait_for_events(Membership *membership, Usec until)
{
    timer_set(membership->alarm, until, clock_now());
    event_base_loop(membership->base, EVLOOP_ONCE);
    event_del(membership->alarm);
}

bool membership_apply(Membership *membership, Db *db, const GPtrArray *typed_seeds, bool fresh,
                      GError **error)
{
    const int64_t id = db ? cluster_read_record(db).id : 0;
    membership->shared = shared_settings_of(membership->settings, typed_seeds, fresh ? NULL : db);
    const Usec deadline = clock_now() + FIRST_CONTACT;
    membership->trial_ends = deadline;
    while (membership->step == STEP_TRIAL && !membership->failure && clock_now() < deadline) {
        if (clock_now() >= membership_wake_time(membership))
            send_join(membership,
                      json_pack("{sI sb sb}", "id", (json_int_t)id, "trial", true, "fresh", fresh));
        wait_for_events(membership, MIN(membership_wake_time(membership), deadline));
    }
    while (membership->is_waiting)
        wait_for_events(membership, USEC_NEVER);
    /* If Redis is unreachable, a new node fails here. A node that is rejoining waits for Redis
     * instead, as a running one does. */
    if (membership->step == STEP_TRIAL && (id == 0 || fresh))
        fail(membership, ERROR_FAILED, membership->problem ? membership->problem : "no answer");
    g_clear_pointer(&membership->problem, g_free);
    return check(membership, error);
}

void membership_begin(Membership *membership, Crawl *crawl, ClusterNode *node, const char *db_path)
{
    g_autofree char *file = g_path_get_basename(db_path);
    g_autofree char *name = g_strconcat(g_get_host_name(), ":", file, NULL);
    g_free(membership->name);
    membership->name = log_printable(name);
    membership->crawl = crawl;
    membership->node = node;
    membership->step = STEP_LOAD;
}

static bool can_go_on(const Membership *membership)
{
    return !cluster_has_ended(membership->node) && !membership->failure && !membership->problem;
}

void membership_leave(Membership *membership)
{
    Crawl *crawl = membership->crawl;
    const Usec deadline = clock_now() + LEAVING_TIME;
    if (!can_go_on(membership))
        return;
    cluster_leave(membership->node, clock_now());
    for (Usec now = clock_now(); can_go_on(membership) && now < deadline; now = clock_now()) {
        if (now >= crawl_commit_time(crawl) && !crawl_commit(crawl, now, NULL))
            return;
        membership_work(membership, true, NULL);
        wait_for_events(membership, MIN(crawl_commit_time(crawl), deadline));
    }
}

Membership *membership_new(struct event_base *base, const Settings *settings, GError **error)
{
    Membership *membership = g_new0(Membership, 1);
    membership->base = base;
    membership->settings = settings;
    membership->alarm = timer_new_alarm(base);
    membership->token = g_uuid_string_random();
    membership->name = g_strdup("");
    if (redis_url_parse(settings->cluster, &membership->url, error)) {
        membership->key = g_strdup_printf("evcrawl:{%s}", membership->url.name);
        membership->redis =
            redis_new(base, &membership->url, settings->dns_server, on_result, membership, error);
    }
    if (!membership->redis) {
        g_prefix_error(error, "--cluster: ");
        g_clear_pointer(&membership, membership_free);
    }
    return membership;
}

void membership_free(Membership *membership)
{
    g_clear_pointer(&membership->redis, redis_free);
    redis_url_clear(&membership->url);
    event_free(membership->alarm);
    json_decref(membership->shared);
    g_clear_error(&membership->failure);
    g_free(membership->key);
    g_free(membership->token);
    g_free(membership->name);
    g_free(membership->sync_digest);
    g_free(membership->problem);
    g_free(membership);
}
