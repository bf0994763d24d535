#include "net/server.h"

#include "base/error.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <unistd.h>

enum {
    MAX_HEADER_BYTES = 32 << 10, /* with the request line, which may hold a whole URL, encoded */
    MAX_DESCRIPTORS = 256,
    IDLE_SECONDS = 15,
    RETRY_MICROSECONDS = 100000
};

struct Server {
    struct evhttp *http;
    struct evconnlistener *listener;
    struct event *retry;
    Address address;
    char *place;
    size_t body_limit;
    size_t (*count_other_sockets)(void *user); /* or NULL */
    void *counter_user;
};

static bool is_loopback(const Address *address)
{
    static const Address ipv6 = {.bytes[15] = 1};
    return address_is_v4(address) ? address->bytes[12] == 127
                                  : memcmp(address, &ipv6, sizeof ipv6) == 0;
}

/* Of our own end of a socket. */
static bool read_socket_name(int fd, Address *address, char port[NI_MAXSERV])
{
    struct sockaddr_storage name;
    socklen_t size = sizeof name;
    char host[NI_MAXHOST];
    return getsockname(fd, (struct sockaddr *)&name, &size) == 0 &&
           getnameinfo((struct sockaddr *)&name, size, host, sizeof host, port, NI_MAXSERV,
                       NI_NUMERICHOST | NI_NUMERICSERV) == 0 &&
           address_parse(span_of(host), address);
}

/* libevent 2.1 neither limits its connections nor says when one ends. But a new descriptor always
 * gets the lowest free number, so making one shows whether all below the limit are taken. */
static bool is_full(const Server *server)
{
    const int lowest = fcntl(evconnlistener_get_fd(server->listener), F_DUPFD_CLOEXEC, 0);
    if (lowest >= 0)
        close(lowest);
    const size_t others =
        server->count_other_sockets ? server->count_other_sockets(server->counter_user) : 0;
    return lowest < 0 || (size_t)lowest >= MAX_DESCRIPTORS + others;
}

/* While the server is full, new clients wait in the kernel's queue. */
static void regulate(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short events, void *user)
{
    const Server *server = user;
    if (!is_full(server)) {
        evconnlistener_enable(server->listener);
        return;
    }
    evconnlistener_disable(server->listener);
    evtimer_add(server->retry, &(struct timeval){.tv_usec = RETRY_MICROSECONDS});
}

static struct bufferevent *on_connection(struct event_base *base, void *user)
{
    Server *server = user;
    regulate(-1, 0, server);
    struct bufferevent *stream = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    /* evhttp goes on reading while it writes, so a client that only sends would fill memory. */
    if (stream)
        bufferevent_setwatermark(stream, EV_READ, 0, MAX_HEADER_BYTES + server->body_limit);
    return stream;
}

/* Takes only an IP address or localhost. A name could resolve to a more public address than the
 * user meant to listen on. */
static struct addrinfo *parse_place(const char *place, GError **error)
{
    const char *colon = strrchr(place, ':');
    const Span host = {place, colon ? (size_t)(colon - place) : 0};
    const bool is_ambiguous = memchr(host.data, ':', host.length) && place[0] != '[';
    Address address;
    struct addrinfo *found = NULL;
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
                                   .ai_socktype = SOCK_STREAM};
    if (!colon || is_ambiguous ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, NULL, NULL) ||
        !address_parse(span_equal_nocase(host, SPAN("localhost")) ? SPAN("127.0.0.1") : host,
                       &address) ||
        getaddrinfo(address_text(&address).text, colon + 1, &hints, &found) != 0)
        error_set(error, ERROR_USAGE,
                  "expected an IP address and a port, as in 127.0.0.1:8080 or [::1]:8080, not '%s'",
                  place);
    return found;
}

static bool listen_at(Server *server, struct event_base *base, const char *place, GError **error)
{
    struct addrinfo *found = parse_place(place, error);
    if (!found)
        return false;
    server->listener = evconnlistener_new_bind(
        base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, -1,
        found->ai_addr, (int)found->ai_addrlen);
    const int cause = errno;
    freeaddrinfo(found);
    if (!server->listener)
        return error_failed(error, "cannot listen on %s: %s", place, g_strerror(cause));
    evhttp_bind_listener(server->http, server->listener);
    /* Connections inherit this. libevent writes a reply in pieces, and the last would wait 40 ms
     * for the client to acknowledge the others. */
    setsockopt(evconnlistener_get_fd(server->listener), IPPROTO_TCP, TCP_NODELAY, &(int){1},
               sizeof(int));

    char port[NI_MAXSERV];
    if (!read_socket_name(evconnlistener_get_fd(server->listener), &server->address, port))
        return error_failed(error, "cannot listen on %s: %s", place, g_strerror(errno));
    const AddressText host = address_text(&server->address);
    server->place = address_is_v4(&server->address) ? g_strdup_printf("%s:%s", host.text, port)
                                                    : g_strdup_printf("[%s]:%s", host.text, port);
    return true;
}

Server *server_new(struct event_base *base, const char *place, ServerHandler *handler, void *user,
                   GError **error)
{
    g_autoptr(Server) server = g_new0(Server, 1);
    server->http = evhttp_new(base);
    server->retry = evtimer_new(base, regulate, server);
    evhttp_set_max_headers_size(server->http, MAX_HEADER_BYTES);
    server_set_body_limit(server, MAX_HEADER_BYTES);
    evhttp_set_timeout(server->http, IDLE_SECONDS);
    evhttp_set_bevcb(server->http, on_connection, server);
    evhttp_set_gencb(server->http, handler, user);
    return listen_at(server, base, place, error) ? g_steal_pointer(&server) : NULL;
}

void server_free(Server *server)
{
    event_free(server->retry);
    evhttp_free(server->http);
    g_free(server->place);
    g_free(server);
}

void server_set_body_limit(Server *server, size_t bytes)
{
    server->body_limit = bytes;
    evhttp_set_max_body_size(server->http, (ev_ssize_t)bytes);
}

void server_discount_sockets(Server *server, size_t (*count)(void *user), void *user)
{
    server->count_other_sockets = count;
    server->counter_user = user;
}

const char *server_place(const Server *server)
{
    return server->place;
}

bool server_is_on_loopback(const Server *server)
{
    return is_loopback(&server->address);
}

bool server_request_reads(ServerRequest *request)
{
    return evhttp_request_get_command(request) & (EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
}

const char *server_request_path(ServerRequest *request)
{
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    return path ? path : "";
}

const char *server_request_header(ServerRequest *request, const char *name)
{
    return evhttp_find_header(evhttp_request_get_input_headers(request), name);
}

Span server_request_body(ServerRequest *request)
{
    struct evbuffer *body = evhttp_request_get_input_buffer(request);
    return (Span){(const char *)evbuffer_pullup(body, -1), evbuffer_get_length(body)};
}

char *server_request_parameter(ServerRequest *request, const char *name)
{
    const char *query = evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request));
    for (Span rest = span_of(query); rest.data;) {
        Span value = span_cut(&rest, '&');
        if (!span_equal(span_cut(&value, '='), span_of(name)))
            continue;
        g_autofree char *encoded = span_dup(value.data ? value : SPAN(""));
        size_t length = 0;
        char *decoded = evhttp_uridecode(encoded, true, &length);
        char *valid = g_utf8_make_valid(decoded, (gssize)length);
        free(decoded);
        return valid;
    }
    return NULL;
}

static bool is_where_it_arrived(ServerRequest *request, const Address *named)
{
    struct bufferevent *stream =
        evhttp_connection_get_bufferevent(evhttp_request_get_connection(request));
    Address ours;
    char port[NI_MAXSERV];
    return read_socket_name(bufferevent_getfd(stream), &ours, port) &&
           memcmp(&ours, named, sizeof ours) == 0;
}

static bool is_our_host(ServerRequest *request, Span host, const GPtrArray *names)
{
    if (host.length == 0)
        return false;
    for (guint i = 0; i < names->len; i++)
        if (span_equal_nocase(host, span_of(names->pdata[i])))
            return true;
    Address address;
    if (!address_parse(host, &address))
        return span_equal_nocase(host, SPAN("localhost"));
    return is_loopback(&address) || is_where_it_arrived(request, &address);
}

static Span without_port(Span host)
{
    const char *colon = host.length > 0 ? memrchr(host.data, ':', host.length) : NULL;
    const bool has_port = colon && host.data[host.length - 1] != ']';
    return has_port ? span_slice(host, 0, (size_t)(colon - host.data)) : host;
}

/* Does not use evhttp_request_get_host(). That prefers a host in the request target to the header,
 * and would take one from the path "//localhost/", which any web page can request. */
bool server_request_is_ours(ServerRequest *request, const GPtrArray *names)
{
    const char *header = evhttp_find_header(evhttp_request_get_input_headers(request), "Host");
    const char *in_target = evhttp_uri_get_host(evhttp_request_get_evhttp_uri(request));
    return is_our_host(request, without_port(span_of(header)), names) &&
           (!in_target || is_our_host(request, span_of(in_target), names));
}

void server_add_header(ServerRequest *request, const char *name, const char *value)
{
    evhttp_add_header(evhttp_request_get_output_headers(request), name, value);
}

static void release_body(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED size_t length, void *body)
{
    g_bytes_unref(body);
}

void server_reply(ServerRequest *request, int status, const char *type, GBytes *body)
{
    gsize size = 0;
    const void *data = g_bytes_get_data(body, &size);
    g_autofree char *length = g_strdup_printf("%zu", size);
    server_add_header(request, "Content-Type", type);
    server_add_header(request, "Content-Length", length);
    /* evhttp would send a body even in answer to HEAD. */
    if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD && size > 0)
        evbuffer_add_reference(evhttp_request_get_output_buffer(request), data, size, release_body,
                               g_bytes_ref(body));
    evhttp_send_reply(request, status, NULL, NULL);
}
