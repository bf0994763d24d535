#include "net/address_list.h"

Address address_from_v4(const struct in_addr *v4)
{
    Address address = {.bytes = {[10] = 0xff, [11] = 0xff}};
    memcpy(&address.bytes[12], v4, sizeof *v4);
    return address;
}

Address address_from_socket(const struct sockaddr *socket_address)
{
    const void *any = socket_address;
    if (socket_address->sa_family == AF_INET)
        return address_from_v4(&((const struct sockaddr_in *)any)->sin_addr);
    Address address;
    memcpy(address.bytes, &((const struct sockaddr_in6 *)any)->sin6_addr, sizeof address.bytes);
    return address;
}

SocketAddress address_to_socket(const Address *address, uint16_t port)
{
    SocketAddress result = {0};
    if (address_is_v4(address)) {
        result.v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
        memcpy(&result.v4.sin_addr, &address->bytes[12], sizeof result.v4.sin_addr);
        result.length = sizeof result.v4;
    } else {
        result.v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(port)};
        memcpy(&result.v6.sin6_addr, address->bytes, sizeof result.v6.sin6_addr);
        result.length = sizeof result.v6;
    }
    return result;
}

bool address_is_loopback(const Address *address)
{
    static const Address v6_loopback = {.bytes = {[15] = 1}};
    return address_is_v4(address) ? address->bytes[12] == IN_LOOPBACKNET
                                  : address_equal(address, &v6_loopback);
}

bool address_list_has(const AddressList *list, const Address *address)
{
    for (size_t i = 0; i < list->count; i++)
        if (address_equal(&list->items[i], address))
            return true;
    return false;
}

bool address_lists_equal(const AddressList *a, const AddressList *b)
{
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof *a->items) == 0;
}

static bool precedes(const Address *a, const Address *b)
{
    if (address_is_v4(a) != address_is_v4(b))
        return address_is_v4(a);
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) < 0;
}

void address_list_add(AddressList *list, const Address *address)
{
    if (address_list_has(list, address))
        return;
    Address sorted[ADDRESS_LIST_MAX + 1] = {0};
    memcpy(sorted, list->items, list->count * sizeof *sorted);
    size_t place = list->count;
    for (; place > 0 && precedes(address, &sorted[place - 1]); place--)
        sorted[place] = sorted[place - 1];
    sorted[place] = *address;

    if (list->count < ADDRESS_LIST_MAX)
        list->count++;
    else if (address_is_v4(&sorted[ADDRESS_LIST_MAX - 1]) &&
             !address_is_v4(&sorted[ADDRESS_LIST_MAX]))
        sorted[ADDRESS_LIST_MAX - 1] = sorted[ADDRESS_LIST_MAX];
    memcpy(list->items, sorted, list->count * sizeof *sorted);
}
