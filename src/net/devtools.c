#include "net/devtools.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>

enum {
    WRITE_SIZE = 256 * 1024
};

struct DevTools {
    struct bufferevent *pipe;
    size_t max_message;
    size_t searched; /* this much of the input is known to hold no NUL */
    json_int_t last_id;
    bool is_closed;
    DevToolsFn *on_message;
    void *user;
};

static void mark_closed(DevTools *devtools)
{
    devtools->is_closed = true;
    bufferevent_disable(devtools->pipe, EV_READ | EV_WRITE);
}

/* False if the first message is not yet whole. */
static bool deliver_first(DevTools *devtools, struct evbuffer *input)
{
    struct evbuffer_ptr start;
    evbuffer_ptr_set(input, &start, devtools->searched, EVBUFFER_PTR_SET);
    const ev_ssize_t length = evbuffer_search(input, "", 1, &start).pos;
    devtools->searched = length < 0 ? evbuffer_get_length(input) : 0;
    if (length < 0)
        return false;
    const char *text = (const char *)evbuffer_pullup(input, length + 1);
    json_t *message = json_loadb(text, (size_t)length, JSON_ALLOW_NUL, NULL);
    evbuffer_drain(input, (size_t)length + 1);
    if (message)
        devtools->on_message(message, devtools->user);
    json_decref(message);
    return true;
}

static void on_readable(struct bufferevent *pipe, void *user)
{
    DevTools *devtools = user;
    struct evbuffer *input = bufferevent_get_input(pipe);
    while (evbuffer_get_length(input) > 0 && deliver_first(devtools, input))
        continue;
    if (devtools->searched > devtools->max_message)
        mark_closed(devtools);
}

static void on_end(G_GNUC_UNUSED struct bufferevent *pipe, G_GNUC_UNUSED short events, void *user)
{
    mark_closed(user);
}

DevTools *devtools_new(struct event_base *base, int channel, size_t max_message,
                       DevToolsFn *on_message, void *user)
{
    evutil_make_socket_nonblocking(channel);
    DevTools *devtools = g_new(DevTools, 1);
    *devtools = (DevTools){
        .pipe = bufferevent_socket_new(base, channel, BEV_OPT_CLOSE_ON_FREE),
        .max_message = max_message,
        .on_message = on_message,
        .user = user,
    };
    bufferevent_setcb(devtools->pipe, on_readable, NULL, on_end, devtools);
    bufferevent_set_max_single_write(devtools->pipe, WRITE_SIZE);
    bufferevent_enable(devtools->pipe, EV_READ);
    return devtools;
}

void devtools_free(DevTools *devtools)
{
    bufferevent_free(devtools->pipe);
    g_free(devtools);
}

bool devtools_is_closed(const DevTools *devtools)
{
    return devtools->is_closed;
}

static int append(const char *text, size_t length, void *output)
{
    return evbuffer_add(output, text, length);
}

json_int_t devtools_send(DevTools *devtools, const char *session, const char *method,
                         json_t *params)
{
    json_t *message = json_pack("{sI ss ss* so*}", "id", ++devtools->last_id, "method", method,
                                "sessionId", session, "params", params);
    struct evbuffer *output = bufferevent_get_output(devtools->pipe);
    json_dump_callback(message, append, output, JSON_COMPACT);
    evbuffer_add(output, "", 1);
    json_decref(message);
    return devtools->last_id;
}

const char *devtools_text(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}
