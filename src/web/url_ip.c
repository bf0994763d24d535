/* IP addresses as the host of a URL. IPv4 has many spellings, such as 0x7f.1; all give one text. */
#include "web/address.h"
#include "web/url_internal.h"

#define IPV4_PARTS 4
#define IPV6_PIECES 8

static Span without_final_dot(Span host)
{
    if (host.length > 0 && host.data[host.length - 1] == '.')
        host.length--;
    return host;
}

/* Decimal, octal or hexadecimal. A value past 32 bits is kept past them, but not exactly. */
static bool parse_number(Span digits, uint64_t *number)
{
    if (digits.length == 0)
        return false;
    const bool hexadecimal = span_has_prefix(digits, SPAN("0x"));
    const int octal_or_decimal = digits.data[0] == '0' ? 8 : 10;
    const int radix = hexadecimal ? 16 : octal_or_decimal;
    *number = 0;
    for (size_t i = hexadecimal ? 2 : 0; i < digits.length; i++) {
        const int digit = g_ascii_xdigit_value(digits.data[i]);
        if (digit < 0 || digit >= radix)
            return false;
        if (*number <= UINT32_MAX)
            *number = *number * (uint64_t)radix + (uint64_t)digit;
    }
    return true;
}

bool url_host_ends_in_number(Span host)
{
    host = without_final_dot(host);
    size_t start = host.length;
    bool decimal = true;
    for (; start > 0 && host.data[start - 1] != '.'; start--) {
        const char c = host.data[start - 1];
        if (!g_ascii_isxdigit(c) && c != 'x')
            return false;
        decimal &= g_ascii_isdigit(c);
    }
    uint64_t number = 0;
    return start < host.length &&
           (decimal || parse_number(span_slice(host, start, host.length), &number));
}

/* Each part is one byte, except the last, which fills all that are left: "127.1" is 127.0.0.1. */
static bool parse_ipv4(Span host, uint32_t *address)
{
    Span rest = without_final_dot(host);
    *address = 0;
    for (unsigned part = 0; part < IPV4_PARTS; part++) {
        const unsigned bits_left = 8 * (IPV4_PARTS - part);
        uint64_t number = 0;
        if (!parse_number(span_cut(&rest, '.'), &number))
            return false;
        if (!rest.data) {
            *address |= (uint32_t)number;
            return number >> bits_left == 0;
        }
        if (number > UINT8_MAX)
            return false;
        *address |= (uint32_t)number << (bits_left - 8);
    }
    return false;
}

static void append_number(GString *text, unsigned number, unsigned radix)
{
    char digits[8];
    size_t start = sizeof digits;
    do {
        digits[--start] = "0123456789abcdef"[number % radix];
        number /= radix;
    } while (number > 0);
    text_append(text, (Span){digits + start, sizeof digits - start});
}

bool url_append_ipv4(GString *text, Span host)
{
    uint32_t address = 0;
    if (!parse_ipv4(host, &address))
        return false;
    for (int shift = 24; shift >= 0; shift -= 8) {
        append_number(text, (address >> shift) & UINT8_MAX, 10);
        if (shift > 0)
            text_append(text, SPAN("."));
    }
    return true;
}

static unsigned piece(const Address *address, size_t index)
{
    return (unsigned)address->bytes[2 * index] << 8 | address->bytes[2 * index + 1];
}

typedef struct {
    size_t start;
    size_t length;
} ZeroRun;

/* The first of the longest runs of two or more zero pieces; past the end if there is none. */
static ZeroRun longest_zero_run(const Address *address)
{
    ZeroRun longest = {IPV6_PIECES, 1};
    size_t length = 0;
    for (size_t i = 0; i < IPV6_PIECES; i++) {
        length = piece(address, i) == 0 ? length + 1 : 0;
        if (length > longest.length)
            longest = (ZeroRun){i + 1 - length, length};
    }
    return longest;
}

/* address_text() will not do: it writes some addresses with a dotted end, and a URL never does. */
bool url_append_ipv6(GString *text, Span bracketed)
{
    Address address;
    if (!address_parse(bracketed, &address))
        return false;
    const ZeroRun zeros = longest_zero_run(&address);
    text_append(text, SPAN("["));
    for (size_t i = 0; i < IPV6_PIECES; i++) {
        if (i == zeros.start) {
            text_append(text, i == 0 ? SPAN("::") : SPAN(":"));
            i += zeros.length - 1;
            continue;
        }
        append_number(text, piece(&address, i), 16);
        if (i + 1 < IPV6_PIECES)
            text_append(text, SPAN(":"));
    }
    text_append(text, SPAN("]"));
    return true;
}
