/* Addresses as the system has them, and the few of a name's addresses that are kept. */
#pragma once

#include "web/address.h"

#include <netinet/in.h>

Address address_from_v4(const struct in_addr *v4);

/* `socket_address` is of the family AF_INET or AF_INET6. */
Address address_from_socket(const struct sockaddr *socket_address);

bool address_list_has(const AddressList *list, const Address *address);

/* Keeps the list sorted, IPv4 first, so that the result does not depend on the order in which a
 * server lists them. A full list drops its greatest, but never the last of a family. */
void address_list_add(AddressList *list, const Address *address);
