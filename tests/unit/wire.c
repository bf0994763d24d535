#include "wire.h"

#include "net/timer.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/listener.h>
#include <netdb.h>
#include <signal.h>

enum {
    FLOOD_BYTES = 64 * 1024
};

static void write_filler(struct bufferevent *connection, size_t length)
{
    g_autofree char *filler = g_strnfill(length, 'x');
    bufferevent_write(connection, filler, length);
}

static void close_connection(struct bufferevent *connection, void *user)
{
    const Wire *wire = user;
    g_ptr_array_remove_fast(wire->connections, connection);
}

static void on_end(struct bufferevent *connection, short events G_GNUC_UNUSED, void *user)
{
    close_connection(connection, user);
}

static void flood(struct bufferevent *connection, void *user G_GNUC_UNUSED)
{
    write_filler(connection, FLOOD_BYTES);
}

static void on_readable(struct bufferevent *connection, void *user)
{
    Wire *wire = user;
    struct evbuffer *input = bufferevent_get_input(connection);
    const ev_ssize_t end = evbuffer_search(input, "\r\n\r\n", 4, NULL).pos;
    if (end < 0)
        return;
    char *head = g_malloc0((size_t)end + 5);
    evbuffer_remove(input, head, (size_t)end + 4);
    g_ptr_array_add(wire->requests, head);

    g_autofree WireReply *reply = g_queue_pop_head(&wire->replies);
    g_assert_nonnull(reply);
    bufferevent_write(connection, reply->bytes, strlen(reply->bytes));
    write_filler(connection, reply->filler);
    if (reply->then == THEN_CLOSE && !*reply->bytes)
        close_connection(connection, wire);
    else if (reply->then != THEN_KEEP)
        bufferevent_setcb(connection, NULL, reply->then == THEN_CLOSE ? close_connection : flood,
                          on_end, wire);
}

static void on_accepted(struct evconnlistener *listener G_GNUC_UNUSED, evutil_socket_t fd,
                        struct sockaddr *peer G_GNUC_UNUSED, int length G_GNUC_UNUSED, void *user)
{
    Wire *wire = user;
    struct bufferevent *connection = bufferevent_socket_new(wire->base, fd, BEV_OPT_CLOSE_ON_FREE);
    bufferevent_setcb(connection, on_readable, NULL, on_end, wire);
    bufferevent_enable(connection, EV_READ);
    g_ptr_array_add(wire->connections, connection);
    wire->accepted++;
}

static bool listen_on(Wire *wire, const char *host)
{
    g_autofree char *port = g_strdup_printf("%u", wire->port);
    struct addrinfo *where = NULL;
    g_assert_cmpint(getaddrinfo(host, port, &(struct addrinfo){.ai_flags = AI_NUMERICHOST}, &where),
                    ==, 0);
    struct evconnlistener *listener =
        evconnlistener_new_bind(wire->base, on_accepted, wire, LEV_OPT_CLOSE_ON_FREE, 1024,
                                where->ai_addr, (int)where->ai_addrlen);
    freeaddrinfo(where);
    if (listener)
        g_ptr_array_add(wire->listeners, listener);
    return listener != NULL;
}

static void open_listeners(Wire *wire)
{
    g_assert_true(listen_on(wire, "127.0.0.1"));
    struct sockaddr_in bound = {0};
    socklen_t length = sizeof bound;
    getsockname(evconnlistener_get_fd(wire->listeners->pdata[0]), (struct sockaddr *)&bound,
                &length);
    wire->port = ntohs(bound.sin_port);
    g_assert_true(listen_on(wire, "127.0.0.2"));
    wire->has_ipv6 = listen_on(wire, "::1");
}

static void outcome_free(void *data)
{
    Outcome *outcome = data;
    g_string_free(outcome->url, true);
    g_string_free(outcome->fields, true);
    g_string_free(outcome->body, true);
    g_free(outcome->detail);
    g_free(outcome);
}

Wire *wire_new(void)
{
    signal(SIGPIPE, SIG_IGN);
    Wire *wire = g_new(Wire, 1);
    *wire = (Wire){
        .base = event_base_new(),
        .options = {.user_agent = "agent/1",
                    .proxy = "",
                    .timeout = SECONDS(60),
                    .transfers = 100,
                    .descriptors = 200,
                    .body_budget = (size_t)64 << 20},
        .listeners = g_ptr_array_new_with_free_func((GDestroyNotify)evconnlistener_free),
        .connections = g_ptr_array_new_with_free_func((GDestroyNotify)bufferevent_free),
        .requests = g_ptr_array_new_with_free_func(g_free),
        .outcomes = g_ptr_array_new_with_free_func(outcome_free),
    };
    open_listeners(wire);
    return wire;
}

void wire_free(Wire *wire)
{
    g_clear_pointer(&wire->fetcher, fetcher_free);
    g_ptr_array_unref(wire->listeners);
    g_ptr_array_unref(wire->connections);
    g_ptr_array_unref(wire->requests);
    g_ptr_array_unref(wire->outcomes);
    g_queue_clear_full(&wire->replies, g_free);
    event_base_free(wire->base);
    g_free(wire);
}

void wire_reply(Wire *wire, WireReply reply)
{
    g_queue_push_tail(&wire->replies, g_memdup2(&reply, sizeof reply));
}

Outcome *wire_prepare(Wire *wire, const char *host, const char *target)
{
    Outcome *outcome = g_new(Outcome, 1);
    *outcome = (Outcome){.url = g_string_new(NULL),
                         .limit = (size_t)16 << 20,
                         .fields = g_string_new(NULL),
                         .body = g_string_new(NULL)};
    g_string_printf(outcome->url, "http://%s:%u%s", host, wire->port, target);
    outcome->request.url = url_view(span_of_string(outcome->url));
    outcome->request.addresses.count = 1;
    address_parse(SPAN("127.0.0.1"), &outcome->request.addresses.items[0]);
    g_ptr_array_add(wire->outcomes, outcome);
    return outcome;
}

static void on_sent(const Request *request, void *user G_GNUC_UNUSED)
{
    ((Outcome *)request)->sent++;
}

static size_t on_headers(const Request *request, const Response *response, void *user G_GNUC_UNUSED)
{
    g_assert_cmpint(response->status, >=, 101);
    return ((const Outcome *)request)->limit;
}

static void on_finished(const Request *request, const Response *response, void *user)
{
    Wire *wire = user;
    Outcome *outcome = (Outcome *)request;
    g_assert_false(outcome->finished);
    outcome->finished = true;
    outcome->status = response->status;
    outcome->failure = response->failure;
    outcome->our_fault = response->our_fault;
    outcome->detail = g_strdup(response->detail);
    for (size_t i = 0; i < response->field_count; i++)
        g_string_append_printf(outcome->fields, "%.*s=%.*s;", SPAN_ARGS(response->fields[i].name),
                               SPAN_ARGS(response->fields[i].value));
    g_string_append_len(outcome->body, response->body.data, (gssize)response->body.length);
    static const char zeros[RESPONSE_PADDING];
    g_assert_cmpmem(response->body.data + response->body.length, sizeof zeros, zeros, sizeof zeros);
    wire->unfinished--;
}

void wire_start(Wire *wire, Outcome *outcome)
{
    if (!wire->fetcher) {
        const FetchCallbacks callbacks = {on_sent, on_headers, on_finished, wire, NULL};
        g_autoptr(GError) error = NULL;
        wire->fetcher = fetcher_new(wire->base, &wire->options, &callbacks, &error);
        g_assert_no_error(error);
    }
    wire->unfinished++;
    fetcher_start(wire->fetcher, &outcome->request);
    g_assert_false(outcome->finished);
}

void wire_finish(Wire *wire)
{
    const Usec give_up = clock_now() + SECONDS(30);
    while (wire->unfinished > 0) {
        g_assert_cmpint(event_base_loop(wire->base, EVLOOP_ONCE), ==, 0);
        g_assert_cmpint(clock_now(), <, give_up);
    }
}

void wire_run_for(Wire *wire, Usec time)
{
    event_base_loopexit(wire->base, &(struct timeval){time / SECONDS(1), time % SECONDS(1)});
    event_base_dispatch(wire->base);
}

Outcome *wire_fetch(Wire *wire, WireReply reply)
{
    Outcome *outcome = wire_prepare(wire, "site.test", "/");
    wire_reply(wire, reply);
    wire_start(wire, outcome);
    wire_finish(wire);
    return outcome;
}
