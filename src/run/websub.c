#include "run/websub.h"

#include "base/error.h"
#include "base/log.h"
#include "crawl/websub/callbacks.h"
#include "net/server.h"

enum {
    MAX_NOTICE_BYTES = 1024 * 1024,
    MAX_CHALLENGE_BYTES = 1024,
    STATUS_OK = 200,
    STATUS_BAD_REQUEST = 400,
    STATUS_NOT_FOUND = 404,
    STATUS_GONE = 410,
};

struct Websub {
    char *prefix;
    Server *server;
    const Fetcher *fetcher;
    Subscriptions *subscriptions;
};

/* The text echoes what the client sent, so a browser must never render it as a page. */
static void reply(ServerRequest *request, int status, const char *text)
{
    g_autoptr(GBytes) body = g_bytes_new(text, strlen(text));
    server_add_header(request, "X-Content-Type-Options", "nosniff");
    server_reply(request, status, "application/octet-stream", body);
}

/* The token is the path's last segment. A reverse proxy may have rewritten the rest. */
static const char *token_of(ServerRequest *request)
{
    const char *path = server_request_path(request);
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool read_lease(ServerRequest *request, Usec *lease)
{
    g_autofree char *text = server_request_parameter(request, "hub.lease_seconds");
    guint64 seconds = 0;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &seconds, NULL))
        return false;
    *lease = SECONDS(MIN(seconds, G_MAXINT32));
    return true;
}

static void verify(const Websub *websub, ServerRequest *request, const char *topic, bool subscribes)
{
    g_autofree char *challenge = server_request_parameter(request, "hub.challenge");
    Usec lease = 0;
    if (!challenge || strlen(challenge) > MAX_CHALLENGE_BYTES ||
        (subscribes && !read_lease(request, &lease))) {
        reply(request, STATUS_BAD_REQUEST, "");
        return;
    }
    const char *token = token_of(request);
    const bool is_meant =
        subscribes ? callbacks_verify(websub->subscriptions, clock_now(), token, topic, lease)
                   : callbacks_verify_leaving(websub->subscriptions, token, topic);
    reply(request, is_meant ? STATUS_OK : STATUS_NOT_FOUND, is_meant ? challenge : "");
}

static void take_denial(const Websub *websub, ServerRequest *request, const char *topic)
{
    g_autofree char *reason = server_request_parameter(request, "hub.reason");
    const bool known = callbacks_deny(websub->subscriptions, token_of(request), topic, reason);
    reply(request, known ? STATUS_OK : STATUS_NOT_FOUND, "");
}

/* A wrong signature gets the same response as a right one, so that guessing reveals nothing. */
static void take_notice(const Websub *websub, ServerRequest *request)
{
    const bool known = callbacks_notify(websub->subscriptions, clock_now(), token_of(request),
                                        server_request_header(request, "X-Hub-Signature"),
                                        server_request_body(request));
    reply(request, known ? STATUS_OK : STATUS_GONE, "");
}

static void on_request(ServerRequest *request, void *user)
{
    const Websub *websub = user;
    g_autofree char *mode = server_request_parameter(request, "hub.mode");
    g_autofree char *topic = server_request_parameter(request, "hub.topic");
    if (!server_request_reads(request))
        take_notice(websub, request);
    else if (topic && g_strcmp0(mode, "subscribe") == 0)
        verify(websub, request, topic, true);
    else if (topic && g_strcmp0(mode, "unsubscribe") == 0)
        verify(websub, request, topic, false);
    else if (topic && g_strcmp0(mode, "denied") == 0)
        take_denial(websub, request, topic);
    else
        reply(request, STATUS_NOT_FOUND, "");
}

static char *prefix_for(const char *text, GError **error)
{
    g_auto(TypedUrl) typed = {0};
    if (!url_parse_typed(span_of(text), &typed, error)) {
        g_prefix_error(error, "--websub: ");
        return NULL;
    }
    if (typed.bare || typed.credentials || strchr(typed.url, '?')) {
        error_set(error, ERROR_USAGE,
                  "--websub: expected a URL with its scheme, and without a password or a query");
        return NULL;
    }
    return g_strconcat(typed.url, g_str_has_suffix(typed.url, "/") ? "" : "/", NULL);
}

static size_t count_crawl_sockets(void *user)
{
    const Websub *websub = user;
    return fetcher_socket_count(websub->fetcher);
}

Websub *websub_new(struct event_base *base, const Fetcher *fetcher, const char *url,
                   const char *place, GError **error)
{
    char *prefix = prefix_for(url, error);
    if (!prefix)
        return NULL;
    Websub *websub = g_new(Websub, 1);
    *websub = (Websub){.prefix = prefix, .fetcher = fetcher};
    websub->server = server_new(base, place, on_request, websub, error);
    if (!websub->server) {
        g_prefix_error(error, "--listen: ");
        websub_free(websub);
        return NULL;
    }
    server_set_body_limit(websub->server, MAX_NOTICE_BYTES);
    server_discount_sockets(websub->server, count_crawl_sockets, websub);
    return websub;
}

void websub_free(Websub *websub)
{
    g_clear_pointer(&websub->server, server_free);
    g_free(websub->prefix);
    g_free(websub);
}

const char *websub_callback_prefix(const Websub *websub)
{
    return websub->prefix;
}

void websub_begin(Websub *websub, Subscriptions *subscriptions)
{
    websub->subscriptions = subscriptions;
    log_info("Listening on %s for hubs that call %s", server_place(websub->server), websub->prefix);
}
