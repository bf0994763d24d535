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

bool address_list_has(const AddressList *list, const Address *address)
{
    for (size_t i = 0; i < list->count; i++)
        if (memcmp(list->items[i].bytes, address->bytes, sizeof address->bytes) == 0)
            return true;
    return false;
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
