#include "net/no_proxy.h"

#include "web/address.h"

enum {
    ADDRESS_BITS = 128,
    V4_BITS = 32
};

typedef struct {
    Address first;
    unsigned bits;
} Range;

struct NoProxy {
    GPtrArray *domains;
    GArray *ranges;
    bool everything;
};

static bool parse_range(const char *entry, Range *range)
{
    Span suffix = span_of(entry);
    if (!address_parse(span_cut(&suffix, '/'), &range->first))
        return false;
    const unsigned width = address_is_v4(&range->first) ? V4_BITS : ADDRESS_BITS;
    guint64 bits = width;
    if (suffix.data && !g_ascii_string_to_unsigned(suffix.data, 10, 0, width, &bits, NULL))
        return false;
    range->bits = ADDRESS_BITS - width + (unsigned)bits;
    return true;
}

static bool range_holds(const Range *range, const Address *address)
{
    const unsigned whole = range->bits / 8;
    const unsigned rest = range->bits % 8;
    return memcmp(range->first.bytes, address->bytes, whole) == 0 &&
           (rest == 0 || (range->first.bytes[whole] ^ address->bytes[whole]) >> (8 - rest) == 0);
}

static Span without_final_dot(Span name)
{
    if (name.length > 0 && name.data[name.length - 1] == '.')
        name.length--;
    return name;
}

static void add_entry(NoProxy *no_proxy, const char *entry)
{
    Range range;
    if (strcmp(entry, "*") == 0) {
        no_proxy->everything = true;
    } else if (parse_range(entry, &range)) {
        g_array_append_val(no_proxy->ranges, range);
    } else {
        /* ".example.org" and "*.example.org" are common ways to write "example.org". */
        const Span domain = without_final_dot(span_of(entry + strspn(entry, "*.")));
        if (domain.length > 0)
            g_ptr_array_add(no_proxy->domains, span_dup(domain));
    }
}

NoProxy *no_proxy_new(const char *list)
{
    NoProxy *no_proxy = g_new0(NoProxy, 1);
    no_proxy->domains = g_ptr_array_new_with_free_func(g_free);
    no_proxy->ranges = g_array_new(false, false, sizeof(Range));
    g_auto(GStrv) entries = g_strsplit_set(list, ", \t", -1);
    for (char **entry = entries; *entry; entry++)
        add_entry(no_proxy, *entry);
    return no_proxy;
}

void no_proxy_free(NoProxy *no_proxy)
{
    g_ptr_array_unref(no_proxy->domains);
    g_array_unref(no_proxy->ranges);
    g_free(no_proxy);
}

static bool is_within(Span name, Span domain)
{
    if (name.length < domain.length)
        return false;
    const size_t start = name.length - domain.length;
    return (start == 0 || name.data[start - 1] == '.') &&
           span_equal_nocase(span_slice(name, start, name.length), domain);
}

static bool matches_name(const NoProxy *no_proxy, Span name)
{
    for (guint i = 0; i < no_proxy->domains->len; i++)
        if (is_within(name, span_of(g_ptr_array_index(no_proxy->domains, i))))
            return true;
    return false;
}

static bool matches_address(const NoProxy *no_proxy, const Address *address)
{
    for (guint i = 0; i < no_proxy->ranges->len; i++)
        if (range_holds(&g_array_index(no_proxy->ranges, Range, i), address))
            return true;
    return false;
}

bool no_proxy_matches(const NoProxy *no_proxy, Span host)
{
    if (no_proxy->everything)
        return true;
    Address address;
    return address_parse(host, &address) ? matches_address(no_proxy, &address)
                                         : matches_name(no_proxy, without_final_dot(host));
}
