#include "net/dns_wait.h"

#include "base/error.h"
#include "net/address_list.h"
#include "net/dns.h"

#include <event2/event.h>
#include <netdb.h>

static void look_up_by_system(const char *name, AddressList *addresses)
{
    struct addrinfo *found = NULL;
    if (getaddrinfo(name, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0)
        return;
    for (const struct addrinfo *item = found; item; item = item->ai_next) {
        const Address address = address_from_socket(item->ai_addr);
        address_list_add(addresses, &address);
    }
    freeaddrinfo(found);
}

typedef struct {
    struct event_base *base;
    AddressList *addresses;
} Waiter;

static void on_awaited(const char *name G_GNUC_UNUSED, const Resolution *resolution, void *user)
{
    const Waiter *waiter = user;
    *waiter->addresses = resolution->addresses;
    event_base_loopbreak(waiter->base);
}

static bool look_up_by_server(const char *server, const char *name, AddressList *addresses,
                              GError **error)
{
    Waiter waiter = {event_base_new(), addresses};
    if (!waiter.base)
        return error_failed(error, "cannot set up an event loop");
    Resolver *resolver = resolver_new(waiter.base, server, on_awaited, &waiter, error);
    const bool usable = resolver != NULL;
    if (usable) {
        resolver_search(resolver, name);
        event_base_dispatch(waiter.base);
        resolver_free(resolver);
    }
    event_base_free(waiter.base);
    return usable;
}

bool dns_wait_for(const char *server, const char *name, AddressList *addresses, GError **error)
{
    *addresses = (AddressList){0};
    if (address_parse(span_of(name), &addresses->items[0]))
        addresses->count = 1;
    else if (server)
        return look_up_by_server(server, name, addresses, error);
    else
        look_up_by_system(name, addresses);
    return true;
}
