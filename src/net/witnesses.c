#include "net/witnesses.h"

#include "net/address_list.h"
#include "net/timer.h"

#include <errno.h>
#include <unistd.h>

enum {
    /* Time for a lost SYN to be sent again. */
    CALL_SECONDS = 2
};

struct Witnesses {
    struct event_base *base;
    AddressList addresses;
    uint16_t ports[ADDRESS_LIST_MAX];

    struct event *call; /* watches the socket that is connecting; NULL between calls */
    size_t called;      /* how many this call has tried */
    Usec responded_at;
    Usec silent_at;
};

Witnesses *witnesses_new(struct event_base *base)
{
    Witnesses *witnesses = g_new0(Witnesses, 1);
    witnesses->base = base;
    return witnesses;
}

static void hang_up(Witnesses *witnesses)
{
    if (!witnesses->call)
        return;
    const int fd = event_get_fd(witnesses->call);
    g_clear_pointer(&witnesses->call, event_free);
    close(fd);
}

void witnesses_free(Witnesses *witnesses)
{
    hang_up(witnesses);
    g_free(witnesses);
}

void witnesses_add(Witnesses *witnesses, const Address *address, uint16_t port)
{
    AddressList *list = &witnesses->addresses;
    if (list->count > 0 && address_is_loopback(&list->items[0]))
        list->count = 0;
    if (address_list_has(list, address) || (list->count > 0 && address_is_loopback(address)))
        return;
    list->count = MIN(list->count + 1, ADDRESS_LIST_MAX);
    for (size_t i = list->count - 1; i > 0; i--) {
        list->items[i] = list->items[i - 1];
        witnesses->ports[i] = witnesses->ports[i - 1];
    }
    list->items[0] = *address;
    witnesses->ports[0] = port;
}

const AddressList *witnesses_addresses(const Witnesses *witnesses)
{
    return &witnesses->addresses;
}

static void call_next(Witnesses *witnesses);

static void on_call_ended(evutil_socket_t fd, short events, void *user)
{
    Witnesses *witnesses = user;
    int error = ETIMEDOUT;
    if (events & EV_WRITE)
        getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    hang_up(witnesses);
    /* A refusal has crossed the network too. */
    if (error == 0 || error == ECONNREFUSED)
        witnesses->responded_at = clock_now();
    else
        call_next(witnesses);
}

/* False if it failed at once. */
static bool call_one(Witnesses *witnesses, size_t index)
{
    const SocketAddress peer =
        address_to_socket(&witnesses->addresses.items[index], witnesses->ports[index]);
    const int fd = socket(peer.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return false;
    if (connect(fd, &peer.any, peer.length) != 0 && errno != EINPROGRESS) {
        close(fd);
        return false;
    }
    witnesses->call = event_new(witnesses->base, fd, EV_WRITE, on_call_ended, witnesses);
    event_add(witnesses->call, &(struct timeval){.tv_sec = CALL_SECONDS});
    return true;
}

static void call_next(Witnesses *witnesses)
{
    while (witnesses->called < witnesses->addresses.count)
        if (call_one(witnesses, witnesses->called++))
            return;
    witnesses->silent_at = clock_now();
}

void witnesses_call(Witnesses *witnesses)
{
    if (witnesses->call)
        return;
    witnesses->called = 0;
    call_next(witnesses);
}

Usec witnesses_responded_at(const Witnesses *witnesses)
{
    return witnesses->responded_at;
}

Usec witnesses_silent_at(const Witnesses *witnesses)
{
    return witnesses->silent_at;
}
