#include "unit.h"

#include "web/address.h"

static bool is_private(const char *text)
{
    Address address;
    g_assert_true(address_parse(span_of(text), &address));
    return address_is_private(&address);
}

TEST(address, private_ranges_and_their_edges)
{
    static const char *const inside[] = {
        "0.0.0.0",         "10.255.255.255", "100.64.0.0", "127.0.0.1",       "169.254.0.1",
        "172.31.255.255",  "192.168.0.1",    "224.0.0.1",  "255.255.255.255", "::",
        "[::1]",           "fe80::1",        "fd00::1",    "ff02::1",         "::ffff:10.0.0.1",
        "64:ff9b::7f00:1", "2002:c0a8:1::",  "2001::1"};
    static const char *const outside[] = {"9.255.255.255",  "11.0.0.0",       "100.128.0.0",
                                          "172.15.255.255", "172.32.0.0",     "223.255.255.255",
                                          "2001:200::",     "64:ff9b::b00:0", "2002:b00::"};
    for (size_t i = 0; i < G_N_ELEMENTS(inside); i++)
        g_assert_true(is_private(inside[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(outside); i++)
        g_assert_false(is_private(outside[i]));
}

TEST(address, mapped_ipv4_is_ipv4)
{
    Address address;
    g_assert_true(address_parse(SPAN("[::ffff:7f00:1]"), &address));
    const AddressText text = address_text(&address);
    g_assert_cmpstr(text.text, ==, "127.0.0.1");
    g_assert_false(address_parse(SPAN("[127.0.0.1]"), &address));
}
