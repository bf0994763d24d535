#include "run/serve/lane.h"

#include "base/units.h"
#include "net/timer.h"
#include "run/serve/worker.h"

#define MAX_WAITING 128
/* After this long a person gets a page that says what is going on, and that asks again. */
#define BROWSER_PATIENCE SECONDS(2)
#define UNCLAIMED_LIFE SECONDS(10)

struct Lane {
    struct event_base *base;
    const char *db_path;
    ViewKind kind;
    Usec timeout;
    Worker *worker;
    GQueue waiting;
    char *question; /* that the worker has; NULL while it is idle */
    Usec asked_at;
    struct {
        char *question;
        Reply reply;
        Usec until;
    } unclaimed;
};

typedef struct {
    Lane *lane;
    ServerRequest *request;
    char *question;
    struct event *deadline;
} Waiter;

Lane *lane_new(struct event_base *base, const char *db_path, ViewKind kind, Usec timeout)
{
    Lane *lane = g_new(Lane, 1);
    *lane = (Lane){.base = base, .db_path = db_path, .kind = kind, .timeout = timeout};
    return lane;
}

/* Returns its request, which is yet to be answered. */
static ServerRequest *dismiss(Waiter *waiter)
{
    ServerRequest *request = waiter->request;
    g_queue_remove(&waiter->lane->waiting, waiter);
    event_free(waiter->deadline);
    g_free(waiter->question);
    g_free(waiter);
    return request;
}

static void fail_waiting(Lane *lane, int status, const char *message)
{
    while (!g_queue_is_empty(&lane->waiting))
        reply_error(dismiss(g_queue_peek_head(&lane->waiting)), status, message);
}

static void drop_unclaimed(Lane *lane)
{
    g_clear_pointer(&lane->unclaimed.question, g_free);
    reply_clear(&lane->unclaimed.reply);
}

void lane_free(Lane *lane)
{
    fail_waiting(lane, STATUS_BUSY, "the server is stopping");
    g_clear_pointer(&lane->worker, worker_free);
    drop_unclaimed(lane);
    g_free(lane->question);
    g_free(lane);
}

/* Answers those who asked the worker's question. Without a body, the worker has died of it. */
static bool deliver(Lane *lane, const Reply *reply)
{
    bool is_claimed = false;
    for (const GList *next = lane->waiting.head; next;) {
        Waiter *waiter = next->data;
        next = next->next;
        if (g_strcmp0(waiter->question, lane->question) != 0)
            continue;
        is_claimed = true;
        if (reply->body)
            reply_send(dismiss(waiter), reply);
        else
            reply_error(dismiss(waiter), STATUS_FAILED,
                        "the process that was making this page ended, perhaps for lack of memory");
    }
    return is_claimed;
}

static void on_done(Reply reply, void *user);

static void ask_next(Lane *lane)
{
    const Waiter *first = g_queue_peek_head(&lane->waiting);
    if (!first || lane->question)
        return;
    g_autoptr(GError) error = NULL;
    if (!lane->worker)
        lane->worker = worker_start(lane->base, lane->db_path, lane->kind, on_done, lane, &error);
    if (!lane->worker) {
        fail_waiting(lane, STATUS_FAILED, error->message);
        return;
    }
    lane->question = g_strdup(first->question);
    lane->asked_at = clock_now();
    worker_ask(lane->worker, lane->question);
}

static void on_done(Reply reply, void *user)
{
    Lane *lane = user;
    if (!reply.body)
        g_clear_pointer(&lane->worker, worker_free);
    if (!deliver(lane, &reply) && reply.body) {
        drop_unclaimed(lane);
        lane->unclaimed.question = g_steal_pointer(&lane->question);
        lane->unclaimed.reply = (Reply){reply.status, g_steal_pointer(&reply.body)};
        lane->unclaimed.until = clock_now() + UNCLAIMED_LIFE;
    }
    reply_clear(&reply);
    g_clear_pointer(&lane->question, g_free);
    ask_next(lane);
}

static bool is_from_browser(ServerRequest *request)
{
    const char *types = server_request_header(request, "Accept");
    return types && strstr(types, "text/html") && !reply_wants_json(request);
}

static void on_deadline(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short events, void *user)
{
    const Lane *lane = ((const Waiter *)user)->lane;
    ServerRequest *request = dismiss(user);
    if (is_from_browser(request)) {
        json_auto_t *data =
            json_pack("{ss sI}", "view", view_name(lane->kind), "ms",
                      (json_int_t)((clock_now() - lane->asked_at) / MILLISECONDS(1)));
        g_auto(Reply) reply = reply_of_view(STATUS_ACCEPTED, "waiting", data, false);
        reply_send(request, &reply);
        return;
    }
    g_autofree char *message =
        g_strdup_printf("not ready within the --timeout of %s; the work goes on, so ask again",
                        units_duration(lane->timeout).text);
    reply_error(request, STATUS_BUSY, message);
}

static void enqueue(Lane *lane, ServerRequest *request, const char *question)
{
    Waiter *waiter = g_new(Waiter, 1);
    *waiter =
        (Waiter){lane, request, g_strdup(question), evtimer_new(lane->base, on_deadline, waiter)};
    const Usec now = clock_now();
    const Usec patience = is_from_browser(request) ? BROWSER_PATIENCE : USEC_NEVER;
    timer_set(waiter->deadline, now + MIN(patience, lane->timeout), now);
    g_queue_push_tail(&lane->waiting, waiter);
    ask_next(lane);
}

void lane_serve(Lane *lane, ServerRequest *request)
{
    g_autofree char *question = view_question(request);
    if (g_strcmp0(question, lane->unclaimed.question) == 0 && clock_now() < lane->unclaimed.until) {
        reply_send(request, &lane->unclaimed.reply);
        drop_unclaimed(lane);
    } else if (lane->waiting.length < MAX_WAITING) {
        enqueue(lane, request, question);
    } else {
        reply_error(request, STATUS_BUSY,
                    G_STRINGIFY(MAX_WAITING) " requests for such pages are waiting already");
    }
}
