#include "run/serve/worker_queue.h"

#include "base/units.h"
#include "net/timer.h"
#include "run/serve/worker.h"

#define MAX_WAITING 128
/* After this long a person gets a page that says what is going on, and that asks again. */
#define BROWSER_PATIENCE SECONDS(2)
#define UNCLAIMED_LIFE SECONDS(10)

struct WorkerQueue {
    struct event_base *base;
    const char *db_path;
    ViewKind kind;
    Usec timeout;
    Worker *worker;
    GQueue waiting;
    char *params; /* that the worker has; NULL while it is idle */
    Usec asked_at;
    struct {
        char *params;
        Reply reply;
        Usec until;
    } unclaimed;
};

typedef struct {
    WorkerQueue *queue;
    ServerRequest *request;
    char *params;
    struct event *deadline;
} Waiter;

WorkerQueue *worker_queue_new(struct event_base *base, const char *db_path, ViewKind kind,
                              Usec timeout)
{
    WorkerQueue *queue = g_new(WorkerQueue, 1);
    *queue = (WorkerQueue){.base = base, .db_path = db_path, .kind = kind, .timeout = timeout};
    return queue;
}

/* Removes the waiter from its queue. Returns its request, which still needs a response. */
static ServerRequest *dismiss(Waiter *waiter)
{
    ServerRequest *request = waiter->request;
    g_queue_remove(&waiter->queue->waiting, waiter);
    event_free(waiter->deadline);
    g_free(waiter->params);
    g_free(waiter);
    return request;
}

static void fail_waiting(WorkerQueue *queue, int status, const char *message)
{
    while (!g_queue_is_empty(&queue->waiting))
        reply_error(dismiss(g_queue_peek_head(&queue->waiting)), status, message);
}

static void drop_unclaimed(WorkerQueue *queue)
{
    g_clear_pointer(&queue->unclaimed.params, g_free);
    reply_clear(&queue->unclaimed.reply);
}

void worker_queue_free(WorkerQueue *queue)
{
    fail_waiting(queue, STATUS_BUSY, "the server is stopping");
    g_clear_pointer(&queue->worker, worker_free);
    drop_unclaimed(queue);
    g_free(queue->params);
    g_free(queue);
}

/* Sends the reply to everyone who waits for what the worker has made, and returns whether anyone
 * did. A reply without a body means that the worker died. */
static bool deliver(WorkerQueue *queue, const Reply *reply)
{
    bool is_claimed = false;
    for (const GList *next = queue->waiting.head; next;) {
        Waiter *waiter = next->data;
        next = next->next;
        if (g_strcmp0(waiter->params, queue->params) != 0)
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

static void ask_next(WorkerQueue *queue)
{
    const Waiter *first = g_queue_peek_head(&queue->waiting);
    if (!first || queue->params)
        return;
    g_autoptr(GError) error = NULL;
    if (!queue->worker)
        queue->worker =
            worker_start(queue->base, queue->db_path, queue->kind, on_done, queue, &error);
    if (!queue->worker) {
        fail_waiting(queue, STATUS_FAILED, error->message);
        return;
    }
    queue->params = g_strdup(first->params);
    queue->asked_at = clock_now();
    worker_ask(queue->worker, queue->params);
}

static void on_done(Reply reply, void *user)
{
    WorkerQueue *queue = user;
    if (!reply.body)
        g_clear_pointer(&queue->worker, worker_free);
    if (!deliver(queue, &reply) && reply.body) {
        drop_unclaimed(queue);
        queue->unclaimed.params = g_steal_pointer(&queue->params);
        queue->unclaimed.reply = (Reply){reply.status, g_steal_pointer(&reply.body)};
        queue->unclaimed.until = clock_now() + UNCLAIMED_LIFE;
    }
    reply_clear(&reply);
    g_clear_pointer(&queue->params, g_free);
    ask_next(queue);
}

static bool is_from_browser(ServerRequest *request)
{
    const char *types = server_request_header(request, "Accept");
    return types && strstr(types, "text/html") && !reply_wants_json(request);
}

static void on_deadline(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short events, void *user)
{
    const WorkerQueue *queue = ((const Waiter *)user)->queue;
    ServerRequest *request = dismiss(user);
    if (is_from_browser(request)) {
        json_auto_t *data =
            json_pack("{ss sI}", "view", view_name(queue->kind), "ms",
                      (json_int_t)((clock_now() - queue->asked_at) / MILLISECONDS(1)));
        g_auto(Reply) reply = reply_of_view(STATUS_ACCEPTED, "waiting", data, false);
        reply_send(request, &reply);
        return;
    }
    g_autofree char *message =
        g_strdup_printf("not ready within the --timeout of %s; the work goes on, so ask again",
                        units_duration(queue->timeout).text);
    reply_error(request, STATUS_BUSY, message);
}

static void enqueue(WorkerQueue *queue, ServerRequest *request, const char *params)
{
    Waiter *waiter = g_new(Waiter, 1);
    *waiter =
        (Waiter){queue, request, g_strdup(params), evtimer_new(queue->base, on_deadline, waiter)};
    const Usec now = clock_now();
    const Usec patience = is_from_browser(request) ? BROWSER_PATIENCE : USEC_NEVER;
    timer_set(waiter->deadline, now + MIN(patience, queue->timeout), now);
    g_queue_push_tail(&queue->waiting, waiter);
    ask_next(queue);
}

void worker_queue_serve(WorkerQueue *queue, ServerRequest *request)
{
    g_autofree char *params = view_params(request);
    if (g_strcmp0(params, queue->unclaimed.params) == 0 && clock_now() < queue->unclaimed.until) {
        reply_send(request, &queue->unclaimed.reply);
        drop_unclaimed(queue);
    } else if (queue->waiting.length < MAX_WAITING) {
        enqueue(queue, request, params);
    } else {
        reply_error(request, STATUS_BUSY,
                    G_STRINGIFY(MAX_WAITING) " requests for such pages are waiting already");
    }
}
