/* IP addresses. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* IPv4 is held in its IPv4-mapped form, so equal addresses have equal bytes. */
typedef struct {
    uint8_t bytes[16];
} Address;

#define ADDRESS_LIST_MAX 4

typedef struct {
    Address items[ADDRESS_LIST_MAX];
    size_t count;
} AddressList;

typedef struct {
    char text[48];
} AddressText;

/* Dotted IPv4, or IPv6 with or without brackets. */
bool address_parse(Span text, Address *address);

/* Without brackets. */
AddressText address_text(const Address *address);

bool address_is_v4(const Address *address);

/* Loopback, private, link-local and whatever else is not the public internet, including such an
 * IPv4 address wrapped in an IPv6 one. */
bool address_is_private(const Address *address);
