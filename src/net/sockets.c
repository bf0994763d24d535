#include "net/sockets.h"

#include <errno.h>
#include <event2/event.h>
#include <glib.h>
#include <limits.h>
#include <sys/socket.h>
#include <unistd.h>

/* One for each descriptor number, kept from one socket to the next. */
typedef struct {
    Sockets *sockets;
    struct event *event;
    GList ready_link;
    ReadySocket ready; /* in the queue if it has events */
    short wanted;      /* by libcurl */
    short watched;     /* by libevent */
    bool muted;        /* taken from libevent until it leaves the queue */
    bool counted;
} Watch;

struct Sockets {
    struct event_base *base;
    struct event *on_ready;
    GPtrArray *watches; /* by descriptor */
    GQueue ready;
    size_t count;
};

static void on_event(evutil_socket_t fd G_GNUC_UNUSED, short events, void *user)
{
    Watch *watch = user;
    if (!watch->ready.events) {
        watch->ready.since = clock_now();
        g_queue_push_tail_link(&watch->sockets->ready, &watch->ready_link);
        event_active(watch->sockets->on_ready, 0, 0);
    } else {
        /* Still in the queue from an earlier turn. Stop watching it meanwhile, or libevent would
         * report it, and thousands like it, in every turn. */
        event_del(watch->event);
        watch->muted = true;
    }
    watch->ready.events = (short)(watch->ready.events | events);
}

static void watch_free(void *data)
{
    Watch *watch = data;
    if (watch)
        event_free(watch->event);
    g_free(watch);
}

static Watch *watch_of(Sockets *sockets, int fd)
{
    if ((guint)fd >= sockets->watches->len)
        g_ptr_array_set_size(sockets->watches, fd + 1);
    Watch *watch = g_ptr_array_index(sockets->watches, fd);
    if (!watch) {
        watch = g_new(Watch, 1);
        *watch = (Watch){.sockets = sockets, .ready_link.data = watch, .ready.fd = fd};
        watch->event = event_new(sockets->base, fd, 0, on_event, watch);
        g_ptr_array_index(sockets->watches, fd) = watch;
    }
    return watch;
}

static void leave_queue(Watch *watch)
{
    if (watch->ready.events)
        g_queue_unlink(&watch->sockets->ready, &watch->ready_link);
    watch->ready.events = 0;
    watch->muted = false;
}

static void set_watched(Watch *watch, short events)
{
    if (events == watch->watched)
        return;
    leave_queue(watch);
    event_del(watch->event);
    watch->watched = events;
    if (events) {
        event_assign(watch->event, watch->sockets->base, watch->ready.fd,
                     (short)(events | EV_PERSIST), on_event, watch);
        event_add(watch->event, NULL);
    }
}

static void set_counted(Watch *watch, bool counted)
{
    if (counted && !watch->counted)
        watch->sockets->count++;
    else if (!counted && watch->counted)
        watch->sockets->count--;
    watch->counted = counted;
}

Sockets *sockets_new(struct event_base *base, struct event *on_ready)
{
    Sockets *sockets = g_new0(Sockets, 1);
    sockets->base = base;
    sockets->on_ready = on_ready;
    sockets->watches = g_ptr_array_new_with_free_func(watch_free);
    return sockets;
}

void sockets_free(Sockets *sockets)
{
    g_ptr_array_unref(sockets->watches);
    g_free(sockets);
}

int sockets_open(Sockets *sockets, int family, int type, int protocol)
{
    const int fd = socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, protocol);
    if (fd < 0)
        return -1;
    /* When libcurl 7 gives up on an address, it closes the socket without telling us. If the next
     * socket gets the same number, libcurl assumes that it is still watched, so register it
     * anew. */
    Watch *watch = watch_of(sockets, fd);
    set_watched(watch, 0);
    set_watched(watch, watch->wanted);
    set_counted(watch, true);
    return fd;
}

void sockets_close(Sockets *sockets, int fd)
{
    Watch *watch = watch_of(sockets, fd);
    watch->wanted = 0;
    set_watched(watch, 0);
    set_counted(watch, false);
    close(fd);
}

size_t sockets_count(const Sockets *sockets)
{
    return sockets->count;
}

void sockets_want(Sockets *sockets, int fd, short events)
{
    Watch *watch = watch_of(sockets, fd);
    /* Only a connected socket is read, and libcurl closes those through sockets_close(). One that
     * was still connecting may be gone already. */
    const bool stays_open = events != 0 || watch->wanted == EV_READ;
    watch->wanted = events;
    set_counted(watch, stays_open);
    if (events != 0 || !stays_open)
        set_watched(watch, events);
}

bool sockets_wanted(const Sockets *sockets, int fd)
{
    const Watch *watch = g_ptr_array_index(sockets->watches, fd);
    return watch->wanted != 0;
}

bool sockets_next_ready(Sockets *sockets, ReadySocket *ready)
{
    if (!sockets->ready.head)
        return false;
    Watch *watch = sockets->ready.head->data;
    *ready = watch->ready;
    if (watch->muted)
        event_add(watch->event, NULL);
    leave_queue(watch);
    return true;
}

void sockets_ignore(Sockets *sockets, int fd)
{
    set_watched(watch_of(sockets, fd), 0);
}

void sockets_hang_up(Sockets *sockets, int fd)
{
    /* On TCP, MSG_TRUNC discards what has arrived. */
    if (recv(fd, NULL, INT_MAX, MSG_TRUNC | MSG_DONTWAIT) < 0 && errno == EAGAIN)
        return;
    shutdown(fd, SHUT_RDWR);
    sockets_ignore(sockets, fd);
}
