#include "run/serve/serve.h"

#include "base/error.h"
#include "base/log.h"
#include "run/serve/reply.h"
#include "run/serve/report_cache.h"
#include "run/serve/views.h"

#include <signal.h>
#include <stdio.h>

typedef struct {
    const ServeOptions *options;
    struct event_base *base;
    Views views;
    ReportCache *report;
    int signal;
} Service;

static void route(Service *service, ServerRequest *request)
{
    const char *path = server_request_path(request);
    const char *view_path = reply_wants_json(request) ? path + strlen(API_PREFIX) : path;
    if (g_str_equal(view_path, "/report"))
        report_cache_serve(service->report, request);
    else if (!views_serve(&service->views, request, view_path))
        reply_error(request, STATUS_NOT_FOUND, "there is nothing at this address");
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
    } else {
        route(service, request);
    }
}

static void on_signal(evutil_socket_t number, G_GNUC_UNUSED short events, void *user)
{
    Service *service = user;
    service->signal = number;
    event_base_loopbreak(service->base);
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

static void run(Service *service, const Server *server)
{
    struct event *interrupt = evsignal_new(service->base, SIGINT, on_signal, service);
    struct event *terminate = evsignal_new(service->base, SIGTERM, on_signal, service);
    event_add(interrupt, NULL);
    event_add(terminate, NULL);
    signal(SIGPIPE, SIG_IGN);
    service->report = report_cache_new(service->base, service->views.reader);
    announce(server);

    event_base_dispatch(service->base);

    report_cache_free(service->report);
    event_free(interrupt);
    event_free(terminate);
}

int serve_until_signal(const ServeOptions *options, GError **error)
{
    g_auto(Reader) reader = {.path = options->db_path};
    if (!reader_begin(&reader, error) || !reader_end(&reader, error))
        return 0;
    Service service = {.options = options, .views.reader = &reader, .base = event_base_new()};
    if (!service.base) {
        error_set(error, ERROR_FAILED, "cannot start the event loop");
        return 0;
    }
    Server *server = server_new(service.base, options->place, on_request, &service, error);
    if (server) {
        run(&service, server);
        server_free(server);
    } else {
        g_prefix_error(error, "--listen: ");
    }
    event_base_free(service.base);
    return service.signal;
}
