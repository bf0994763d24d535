#include "run/serve/serve.h"

#include "base/error.h"
#include "base/log.h"
#include "run/serve/reader.h"
#include "run/serve/worker_queue.h"
#include "run/stop_signals.h"

#include <stdio.h>

typedef struct {
    const ServeOptions *options;
    struct event_base *base;
    WorkerQueue *queues[VIEW_KINDS];
    double allowance; /* how many requests may come at once, as of `allowance_at` */
    Usec allowance_at;
} Service;

static void route(Service *service, ServerRequest *request)
{
    const char *path = server_request_path(request);
    const char *view_path = reply_wants_json(request) ? path + strlen(API_PREFIX) : path;
    const char *name = g_str_equal(view_path, "/") ? "/progress" : view_path;
    for (ViewKind kind = 0; kind < VIEW_KINDS; kind++)
        if (name[0] == '/' && g_str_equal(name + 1, view_name(kind))) {
            worker_queue_serve(service->queues[kind], request);
            return;
        }
    reply_error(request, STATUS_NOT_FOUND, "there is nothing at this address");
}

/* A token bucket that holds a second's requests. */
static bool is_within_rate(Service *service)
{
    const Usec now = clock_now();
    const double rate = (double)service->options->max_rate;
    const double earned = rate * (double)(now - service->allowance_at) / SECONDS(1);
    service->allowance = MIN(service->allowance + earned, rate);
    service->allowance_at = now;
    const bool is_allowed = service->allowance >= 1;
    service->allowance -= is_allowed;
    return is_allowed;
}

static void on_request(ServerRequest *request, void *user)
{
    Service *service = user;
    if (!server_request_is_ours(request, service->options->host_names)) {
        reply_refusal(request, STATUS_FORBIDDEN,
                      "The Host header does not name this server; see --allow-host.\n");
    } else if (!server_request_reads(request)) {
        server_add_header(request, "Allow", "GET, HEAD");
        reply_refusal(request, STATUS_BAD_METHOD, "This server is read-only.\n");
    } else if (!is_within_rate(service)) {
        reply_error(request, STATUS_TOO_MANY, "more requests a second than --max-rate allows");
    } else {
        route(service, request);
    }
}

static void announce(const Server *server)
{
    if (!server_is_on_loopback(server))
        log_warning("there is no password: whoever can reach %s can read the whole crawl",
                    server_place(server));
    log_result("http://%s/", server_place(server));
    fflush(stdout);
    log_info("Serving; stop with Ctrl-C.");
}

/* Returns the signal that ended it. */
static int run(Service *service, const Server *server)
{
    StopSignals *signals = stop_signals_catch(service->base);
    const ServeOptions *options = service->options;
    for (ViewKind kind = 0; kind < VIEW_KINDS; kind++)
        service->queues[kind] =
            worker_queue_new(service->base, options->db_path, kind, options->timeout);
    announce(server);

    event_base_dispatch(service->base);

    for (ViewKind kind = 0; kind < VIEW_KINDS; kind++)
        worker_queue_free(service->queues[kind]);
    const int caught = stop_signals_caught(signals);
    stop_signals_free(signals);
    return caught;
}

static bool can_read(const char *db_path, GError **error)
{
    g_auto(Reader) reader = {.path = db_path};
    return reader_begin(&reader, error) && reader_end(&reader, error);
}

int serve_until_signal(const ServeOptions *options, GError **error)
{
    if (!can_read(options->db_path, error))
        return 0;
    Service service = {.options = options, .base = event_base_new()};
    if (!service.base) {
        error_set(error, ERROR_FAILED, "cannot start the event loop");
        return 0;
    }
    Server *server = server_new(service.base, options->place, on_request, &service, error);
    int caught = 0;
    if (server) {
        caught = run(&service, server);
        server_free(server);
    } else {
        g_prefix_error(error, "--listen: ");
    }
    event_base_free(service.base);
    return caught;
}
