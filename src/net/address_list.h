/* Addresses as the system has them, and the few of a name's addresses that are kept. */
#pragma once

#include "web/address.h"

#include <netinet/in.h>

Address address_from_v4(const struct in_addr *v4);

/* `socket_address` is of the family AF_INET or AF_INET6. */
Address address_from_socket(const struct sockaddr *socket_address);

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t length;
} SocketAddress;

SocketAddress address_to_socket(const Address *address, uint16_t port);

bool address_is_loopback(const Address *address);

static inline bool address_equal(const Address *a, const Address *b)
{
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

bool address_list_has(const AddressList *list, const Address *address);

/* For lists made by address_list_add(). */
bool address_lists_equal(const AddressList *a, const AddressList *b);

/* Keeps the list sorted, IPv4 first, so that the result does not depend on the order in which a
 * server lists them. A full list drops its greatest, but never the last of a family. */
void address_list_add(AddressList *list, const Address *address);
