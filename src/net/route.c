#include "net/route.h"

#include "net/address_list.h"

#include <errno.h>
#include <glib.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <unistd.h>

enum {
    ANY_PORT = 80
};

static bool has_address(const struct ifaddrs *interface, const Address *wanted)
{
    const struct sockaddr *own = interface->ifa_addr;
    if (!own || (own->sa_family != AF_INET && own->sa_family != AF_INET6))
        return false;
    const Address address = address_from_socket(own);
    return address_equal(&address, wanted);
}

/* A pulled cable leaves the routes in place, but the interface stops running. */
static bool leaves_by_live_interface(int fd)
{
    SocketAddress local = {.length = sizeof local.v6};
    struct ifaddrs *interfaces = NULL;
    if (getsockname(fd, &local.any, &local.length) != 0 || getifaddrs(&interfaces) != 0)
        return true;
    const Address source = address_from_socket(&local.any);
    const struct ifaddrs *interface = interfaces;
    while (interface && !has_address(interface, &source))
        interface = interface->ifa_next;
    const bool is_live = !interface || interface->ifa_flags & IFF_RUNNING;
    freeifaddrs(interfaces);
    return is_live;
}

/* Connecting a UDP socket only chooses its route. */
bool route_exists(const Address *address)
{
    const SocketAddress peer = address_to_socket(address, ANY_PORT);
    const int fd = socket(peer.any.sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return errno != EAFNOSUPPORT;
    const bool exists = connect(fd, &peer.any, peer.length) == 0
                            ? address_is_loopback(address) || leaves_by_live_interface(fd)
                            : errno == EAGAIN; /* no free port */
    close(fd);
    return exists;
}

bool route_exists_to_any(const AddressList *addresses)
{
    for (size_t i = 0; i < addresses->count; i++)
        if (route_exists(&addresses->items[i]))
            return true;
    return false;
}
