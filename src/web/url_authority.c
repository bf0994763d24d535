/* The host and the port of a URL. A user name and password are skipped. */
#include "base/decimal.h"
#include "web/url_internal.h"

static inline bool is_plain_name_character(char c)
{
    return ((c >= 'a') & (c <= 'z')) | ((c >= '0') & (c <= '9')) | (c == '.') | (c == '-');
}

/* The standard's forbidden domain code points. */
static bool is_forbidden(char c)
{
    return (uint8_t)c <= ' ' || strchr("#%/:<>?@[\\]^|\x7F", c) != NULL;
}

static bool is_ascii(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if ((uint8_t)text.data[i] >= 0x80)
            return false;
    }
    return true;
}

Authority url_split_authority(Span text)
{
    Authority authority = {0};
    size_t host_start = 0;
    size_t end = 0;
    for (; end < text.length; end++) {
        const char c = text.data[end];
        if (is_slash(c) || c == '?' || c == '#')
            break;
        if (c == '@') {
            authority.userinfo = span_slice(text, 0, end);
            host_start = end + 1;
        }
    }
    size_t host_end = host_start;
    for (bool bracketed = false; host_end < end; host_end++) {
        const char c = text.data[host_end];
        if (c == ':' && !bracketed) {
            authority.port = span_slice(text, host_end + 1, end);
            break;
        }
        if (c == '[' || c == ']')
            bracketed = c == '[';
    }
    authority.host = span_slice(text, host_start, host_end);
    authority.length = end;
    return authority;
}

bool url_parse_port(Span digits, uint16_t *port)
{
    if (digits.length == 0)
        return true;
    const int64_t number = decimal_value(digits);
    if (number < 0 || number > UINT16_MAX)
        return false;
    *port = (uint16_t)number;
    return true;
}

/* An ASCII name is only lowered, even where a label is broken Punycode. */
static bool append_name(GString *text, Span escaped)
{
    const size_t start = text->len;
    url_append_unescaped(text, escaped);
    if (!is_ascii(text_from(text, start))) {
        const Span name = text_from(text, start);
        text->len = start;
        if (!url_append_idna(text, name))
            return false;
    }
    for (size_t i = start; i < text->len; i++) {
        if (is_plain_name_character(text->str[i]))
            continue;
        if (is_forbidden(text->str[i]))
            return false;
        text->str[i] = g_ascii_tolower(text->str[i]);
    }
    return text->len > start;
}

static bool append_host(GString *text, Span host)
{
    if (host.length > 0 && host.data[0] == '[')
        return url_append_ipv6(text, host);
    const size_t start = text->len;
    if (!append_name(text, host))
        return false;
    const Span name = text_from(text, start);
    if (!url_host_ends_in_number(name))
        return true;
    text->len = start;
    return url_append_ipv4(text, name);
}

static bool append_port(GString *text, Span digits, uint16_t *port)
{
    const uint16_t implied = *port;
    if (!url_parse_port(digits, port))
        return false;
    if (*port == implied)
        return true;
    while (digits.length > 1 && digits.data[0] == '0')
        digits = span_slice(digits, 1, digits.length);
    text_append(text, SPAN(":"));
    text_append(text, digits);
    return true;
}

/* The name that `text` starts with, if it is the whole authority and needs no change. */
static Span plain_name(Span text)
{
    size_t end = 0;
    while (end < text.length && is_plain_name_character(text.data[end]))
        end++;
    const Span name = span_slice(text, 0, end);
    if (end == 0 || (end < text.length && text.data[end] != '/') || url_host_ends_in_number(name))
        return (Span){0};
    return name;
}

bool url_append_authority(GString *text, Span *rest, Url *url)
{
    url->port = url->https ? HTTPS_PORT : HTTP_PORT;
    const Span name = plain_name(*rest);
    if (name.data) {
        text_append(text, name);
        url->host.length = name.length;
        *rest = span_slice(*rest, name.length, rest->length);
        return true;
    }
    const Authority authority = url_split_authority(*rest);
    const size_t start = text->len;
    if (!append_host(text, authority.host))
        return false;
    url->host.length = text->len - start;
    *rest = span_slice(*rest, authority.length, rest->length);
    return append_port(text, authority.port, &url->port);
}
