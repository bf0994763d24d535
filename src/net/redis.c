#include "net/redis.h"

#include "base/error.h"
#include "net/dns.h"
#include "net/dns_wait.h"
#include "net/timer.h"

#include <hiredis/adapters/libevent.h>
#include <hiredis/async.h>

/* hiredis 0.14 has no time-outs of its own. This one covers connecting too. */
#define REPLY_TIMEOUT SECONDS(5)

struct Redis {
    struct event_base *base;
    const RedisUrl *url;
    RedisResultFn *on_result;
    void *user;

    Resolver *resolver; /* NULL if the host is an address */
    bool is_resolving;
    AddressList addresses;
    size_t failures; /* each moves on to the next address */

    redisAsyncContext *context; /* NULL while closed */
    bool is_waiting;
    bool must_close;
    struct event *timer;
    char *problem; /* for the timer to report; it fails the running command, or else the next */
};

static void finish_command(Redis *redis, const RedisResult *result)
{
    if (!redis->is_waiting)
        return;
    redis->is_waiting = false;
    event_del(redis->timer);
    redis->on_result(result, redis->user);
}

/* The server may come back at another address. */
static void report_loss(Redis *redis, const char *problem)
{
    redis->failures++;
    if (redis->resolver && !redis->is_resolving) {
        redis->is_resolving = true;
        resolver_search(redis->resolver, redis->url->host);
    }
    finish_command(redis, &(RedisResult){.outcome = REDIS_UNAVAILABLE, .problem = problem});
}

static void on_resolved(G_GNUC_UNUSED const char *name, const Resolution *resolution, void *user)
{
    Redis *redis = user;
    redis->is_resolving = false;
    if (resolution->addresses.count > 0)
        redis->addresses = resolution->addresses;
}

/* Clears the context's owner first, so that callbacks that are still pending do nothing. */
static void close_connection(Redis *redis)
{
    redisAsyncContext *context = g_steal_pointer(&redis->context);
    redis->must_close = false;
    if (context) {
        context->data = NULL;
        redisAsyncFree(context);
    }
}

static void on_timeout(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short events, void *user)
{
    Redis *redis = user;
    g_autofree char *problem = g_steal_pointer(&redis->problem);
    close_connection(redis);
    report_loss(redis, problem ? problem : "no response came in time");
}

/* hiredis frees the context after either of these. */
static void on_disconnected(const redisAsyncContext *context, G_GNUC_UNUSED int status)
{
    Redis *redis = context->data;
    if (!redis || redis->context != context)
        return;
    redis->context = NULL;
    g_free(redis->problem);
    redis->problem = g_strdup(context->c.err ? context->c.errstr : "the connection was closed");
    if (redis->is_waiting)
        timer_set(redis->timer, 0, 0);
}

static void on_connected(const redisAsyncContext *context, int status)
{
    if (status != REDIS_OK)
        on_disconnected(context, status);
}

static bool is_passing(const char *error)
{
    static const char *const codes[] = {"LOADING",  "BUSY",       "OOM",
                                        "MISCONF",  "READONLY",   "MASTERDOWN",
                                        "NOSCRIPT", "NOREPLICAS", "ERR max number"};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
        if (g_str_has_prefix(error, codes[i]))
            return true;
    return false;
}

/* A new connection may reach another server, as after a failover. */
static void report_error(Redis *redis, const char *error, const char *problem)
{
    redis->must_close = true;
    finish_command(redis,
                   &(RedisResult){.outcome = is_passing(error) ? REDIS_UNAVAILABLE : REDIS_REFUSED,
                                  .problem = problem});
}

/* Redis's own message is not shown: for an unknown command it quotes the arguments, and so the
 * password. */
static void on_authenticated(redisAsyncContext *context, void *pointer, G_GNUC_UNUSED void *unused)
{
    const redisReply *reply = pointer;
    if (context->data && reply && reply->type == REDIS_REPLY_ERROR)
        report_error(context->data, reply->str, "it did not accept the user name and password");
}

static Span string_of(const redisReply *reply)
{
    return reply->str ? (Span){reply->str, reply->len} : SPAN("");
}

static void on_reply(redisAsyncContext *context, void *pointer, G_GNUC_UNUSED void *unused)
{
    Redis *redis = context->data;
    const redisReply *reply = pointer;
    if (!redis || !reply)
        return;
    if (reply->type == REDIS_REPLY_ERROR) {
        /* Before AUTH, Redis takes only short commands. */
        const bool locked =
            g_str_has_prefix(reply->str, "NOAUTH") || strstr(reply->str, "unauthenticated");
        report_error(redis, reply->str, locked ? "it wants a password" : reply->str);
        return;
    }
    const bool is_array = reply->type == REDIS_REPLY_ARRAY;
    const size_t count = is_array ? reply->elements : 1;
    g_autofree Span *strings = g_new(Span, count);
    for (size_t i = 0; i < count; i++)
        strings[i] = string_of(is_array ? reply->element[i] : reply);
    finish_command(redis, &(RedisResult){.strings = strings, .count = count});
}

static void send_words(Redis *redis, redisCallbackFn *callback, const Span *words, size_t count)
{
    g_autofree const char **starts = g_new(const char *, count);
    g_autofree size_t *lengths = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        starts[i] = words[i].data;
        lengths[i] = words[i].length;
    }
    /* If this fails, the time-out reports it. */
    redisAsyncCommandArgv(redis->context, callback, NULL, (int)count, starts, lengths);
}

static void authenticate(Redis *redis)
{
    const Span user = span_of(redis->url->user);
    const Span password = span_of(redis->url->password);
    if (user.data)
        send_words(redis, on_authenticated, (const Span[]){SPAN("AUTH"), user, password}, 3);
    else if (password.data)
        send_words(redis, on_authenticated, (const Span[]){SPAN("AUTH"), password}, 2);
}

/* hiredis would block on a name, so it is given an address. */
static bool open_connection(Redis *redis)
{
    const Address *address = &redis->addresses.items[redis->failures % redis->addresses.count];
    redisAsyncContext *context = redisAsyncConnect(address_text(address).text, redis->url->port);
    if (!context || context->err) {
        redis->problem = g_strdup(context ? context->errstr : "out of memory");
        g_clear_pointer(&context, redisAsyncFree);
        return false;
    }
    redis->context = context;
    context->data = redis;
    redisLibeventAttach(context, redis->base);
    redisAsyncSetConnectCallback(context, on_connected);
    redisAsyncSetDisconnectCallback(context, on_disconnected);
    authenticate(redis);
    return true;
}

void redis_send(Redis *redis, const Span *words, size_t count)
{
    g_assert(!redis->is_waiting);
    if (redis->must_close) {
        close_connection(redis);
        g_clear_pointer(&redis->problem, g_free);
    }
    redis->is_waiting = true;
    const bool is_open = redis->context || (!redis->problem && open_connection(redis));
    if (is_open)
        send_words(redis, on_reply, words, count);
    timer_set(redis->timer, is_open ? REPLY_TIMEOUT : 0, 0);
}

static bool find_server(Redis *redis, const char *dns_server, GError **error)
{
    const char *host = redis->url->host;
    if (!dns_wait_for(dns_server, host, &redis->addresses, error))
        return false;
    if (redis->addresses.count == 0)
        return error_failed(error, "the name of the Redis server, %s, did not resolve", host);
    if (address_parse(span_of(host), &(Address){0}))
        return true;
    redis->resolver = resolver_new(redis->base, dns_server, on_resolved, redis, error);
    return redis->resolver != NULL;
}

Redis *redis_new(struct event_base *base, const RedisUrl *url, const char *dns_server,
                 RedisResultFn *on_result, void *user, GError **error)
{
    Redis *redis = g_new(Redis, 1);
    *redis = (Redis){.base = base, .url = url, .on_result = on_result, .user = user};
    redis->timer = evtimer_new(base, on_timeout, redis);
    if (!find_server(redis, dns_server, error))
        g_clear_pointer(&redis, redis_free);
    return redis;
}

void redis_free(Redis *redis)
{
    close_connection(redis);
    g_clear_pointer(&redis->resolver, resolver_free);
    event_free(redis->timer);
    g_free(redis->problem);
    g_free(redis);
}
