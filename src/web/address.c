#include "web/address.h"

#include <arpa/inet.h>

#define V4_OFFSET 12

/* The addresses that start with these bits. */
typedef struct {
    uint8_t bytes[16];
    unsigned bits;
} Range;

static const Range v4_mapped = {{[10] = 0xFF, [11] = 0xFF}, 96};

/* What IANA's special-purpose registry marks as not globally reachable, and multicast. */
static const Range private_v4[] = {
    {{0}, 8},             /* this network */
    {{10}, 8},            /* private */
    {{100, 64}, 10},      /* carrier-grade NAT */
    {{127}, 8},           /* loopback */
    {{169, 254}, 16},     /* link-local */
    {{172, 16}, 12},      /* private */
    {{192, 0, 0}, 24},    /* protocol assignments */
    {{192, 0, 2}, 24},    /* documentation */
    {{192, 88, 99}, 24},  /* 6to4 relays */
    {{192, 168}, 16},     /* private */
    {{198, 18}, 15},      /* benchmarking */
    {{198, 51, 100}, 24}, /* documentation */
    {{203, 0, 113}, 24},  /* documentation */
    {{224}, 3},           /* multicast, reserved and broadcast */
};

/* All of the public IPv6 internet is in this range, less the holes that follow. */
static const Range global_unicast = {{0x20}, 3};
static const Range private_v6[] = {
    {{0x20, 0x01}, 23},             /* protocol assignments, Teredo among them */
    {{0x20, 0x01, 0x0D, 0xB8}, 32}, /* documentation */
    {{0x3F, 0xFF}, 20},             /* documentation */
};

/* Gateways pass these on to the IPv4 address that follows the prefix. */
static const Range nat64 = {{0x00, 0x64, 0xFF, 0x9B}, 96};
static const Range six_to_four = {{0x20, 0x02}, 16};

static bool in_range(const uint8_t *bytes, const Range *range)
{
    const unsigned whole = range->bits / 8;
    const unsigned rest = range->bits % 8;
    return memcmp(bytes, range->bytes, whole) == 0 &&
           (rest == 0 || (bytes[whole] ^ range->bytes[whole]) >> (8 - rest) == 0);
}

static bool in_any_range(const uint8_t *bytes, const Range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (in_range(bytes, &ranges[i]))
            return true;
    }
    return false;
}

bool address_parse(Span text, Address *address)
{
    const bool bracketed =
        text.length >= 2 && text.data[0] == '[' && text.data[text.length - 1] == ']';
    if (bracketed)
        text = span_slice(text, 1, text.length - 1);
    char terminated[INET6_ADDRSTRLEN] = {0};
    if (text.length == 0 || text.length >= sizeof terminated || memchr(text.data, 0, text.length))
        return false;
    memcpy(terminated, text.data, text.length);

    Address parsed;
    memcpy(parsed.bytes, v4_mapped.bytes, sizeof parsed.bytes);
    const bool v4 = !bracketed && inet_pton(AF_INET, terminated, parsed.bytes + V4_OFFSET) == 1;
    if (!v4 && inet_pton(AF_INET6, terminated, parsed.bytes) != 1)
        return false;
    *address = parsed;
    return true;
}

AddressText address_text(const Address *address)
{
    AddressText result = {{0}};
    if (address_is_v4(address))
        inet_ntop(AF_INET, address->bytes + V4_OFFSET, result.text, sizeof result.text);
    else
        inet_ntop(AF_INET6, address->bytes, result.text, sizeof result.text);
    return result;
}

bool address_is_v4(const Address *address)
{
    return in_range(address->bytes, &v4_mapped);
}

bool address_is_private(const Address *address)
{
    static const Range *const wrappers[] = {&v4_mapped, &nat64, &six_to_four};
    const uint8_t *bytes = address->bytes;
    for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
        if (in_range(bytes, wrappers[i]))
            return in_any_range(bytes + wrappers[i]->bits / 8, private_v4,
                                G_N_ELEMENTS(private_v4));
    }
    return !in_range(bytes, &global_unicast) ||
           in_any_range(bytes, private_v6, G_N_ELEMENTS(private_v6));
}
