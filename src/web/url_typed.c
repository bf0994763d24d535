/* Parses URLs that people type. A browser makes something of almost any text, but here a mistake
 * such as "http://http://example.org" is refused with its cause, since the alternative is a crawl
 * of the wrong host. */
#include "base/error.h"
#include "web/address.h"
#include "web/route.h"
#include "web/url_internal.h"

#define SHOWN_MAX_CHARACTERS 120
#define DNS_LABEL_MAX 63
#define DNS_NAME_MAX 253

/* Text copied from a document brings no-break and zero-width spaces along. */
static bool is_blank(gunichar character)
{
    return g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT;
}

static Span trim_blanks(Span utf8)
{
    const char *start = utf8.data;
    const char *end = start + utf8.length;
    while (start < end && is_blank(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && is_blank(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return (Span){start, (size_t)(end - start)};
}

static bool is_one_of(Span word, const char *const *words)
{
    for (; *words; words++) {
        if (span_equal_nocase(word, span_of(*words)))
            return true;
    }
    return false;
}

static bool is_web_scheme(Span word)
{
    return is_one_of(word, (const char *const[]){"http", "https", NULL});
}

static Span after_scheme(Span text, Span scheme)
{
    return span_slice(text, scheme.length + 1, text.length);
}

/* In "example.org:8080" and "me:secret@example.org", what looks like a scheme is a host or a user.
 * So without a slash after the colon, only well-known schemes count. */
static Span typed_scheme(Span text)
{
    static const char *const slashless[] = {"http", "https",  "mailto",     "tel",         "sms",
                                            "sip",  "xmpp",   "javascript", "data",        "about",
                                            "urn",  "magnet", "news",       "view-source", NULL};
    const Span scheme = url_scheme(text);
    if (scheme.length == 0 || is_one_of(scheme, slashless))
        return scheme;
    const Span rest = after_scheme(text, scheme);
    return rest.length > 0 && is_slash(rest.data[0]) ? scheme : (Span){0};
}

/* In text that did not parse, the password could end anywhere, so everything up to the last '@' is
 * hidden. */
static Span hide_password(Span text, GString *shown)
{
    const char *at = text.length > 0 ? memrchr(text.data, '@', text.length) : NULL;
    if (!at)
        return text;
    const Span scheme = url_scheme(text);
    if (scheme.length > 0 && span_has_prefix(after_scheme(text, scheme), SPAN("//")))
        g_string_append_printf(shown, "%.*s://", (int)MIN(scheme.length, SHOWN_MAX_CHARACTERS),
                               scheme.data);
    g_string_append(shown, "***");
    return span_slice(text, (size_t)(at - text.data), text.length);
}

char *url_show_typed(Span text)
{
    GString *shown = g_string_new(NULL);
    g_autoptr(GString) valid = g_string_new(NULL);
    charset_decode(charset_utf8(), hide_password(text, shown), valid);
    const char *next = valid->str;
    const char *end = valid->str + valid->len;
    for (size_t count = 0; next < end && count < SHOWN_MAX_CHARACTERS; count++) {
        const gunichar character = g_utf8_get_char(next);
        g_string_append_unichar(shown, g_unichar_isprint(character) ? character : '?');
        next = g_utf8_next_char(next);
    }
    if (next < end)
        g_string_append(shown, "...");
    return g_string_free(shown, FALSE);
}

/* The functions named *_fault give a phrase to follow the text in a message, or NULL. */

static const char *text_fault(Span text)
{
    if (text.length == 0)
        return "it is empty";
    for (size_t i = 0; i < text.length; i++) {
        if (g_ascii_iscntrl(text.data[i]))
            return "it holds a tab, a line break or another control character";
    }
    if (span_contains(text, " http://") || span_contains(text, " https://"))
        return "it holds more than a URL; give each URL by itself";
    return NULL;
}

/* `rest` starts with the authority. */
static const char *bare_fault(Span rest, const Authority *authority)
{
    const Span head = span_slice(rest, 0, authority->length);
    if (span_has_prefix(span_slice(rest, head.length, rest.length), SPAN("//")) &&
        !span_contains(head, ".") && authority->port.length == 0)
        return "it must start with http:// or https://";
    if (head.length == 0 || head.data[0] == '~' || span_equal(head, SPAN(".")) ||
        span_equal(head, SPAN("..")))
        return "it is a path without a host";
    if (authority->userinfo.data && !span_contains(authority->userinfo, ":"))
        return "it looks like an e-mail address";
    return NULL;
}

static const char *authority_fault(const Authority *authority)
{
    uint16_t port = HTTP_PORT;
    if (authority->host.length == 0)
        return "it has no host";
    if (span_contains(authority->host, " "))
        return "its host holds a space";
    if (!url_parse_port(authority->port, &port) || port == 0)
        return "its port is not a number from 1 to 65535";
    return NULL;
}

/* The URL Standard allows much in a host that DNS does not, such as commas and asterisks. */
static const char *name_fault(Span name)
{
    if (name.data[name.length - 1] == '.')
        name.length--;
    if (name.length > DNS_NAME_MAX)
        return "its host is longer than 253 characters";
    for (size_t i = 0; i < name.length; i++) {
        const char c = name.data[i];
        if (!g_ascii_isalnum(c) && c != '.' && c != '-' && c != '_')
            return "its host may hold only letters, digits, hyphens and dots";
    }
    while (name.data) {
        const Span label = span_cut(&name, '.');
        if (label.length == 0)
            return "its host has a stray dot";
        if (label.length > DNS_LABEL_MAX)
            return "a part of its host is longer than 63 characters";
    }
    return NULL;
}

static const char *host_fault(const Url *url, const Authority *authority, bool bare)
{
    if (url->host.data[0] == '[')
        return NULL;
    if (is_web_scheme(url->host))
        return "it must start with http:// or https://, once";
    if (!url_host_ends_in_number(url->host))
        return name_fault(url->host);
    /* By the standard, a rank such as "17" or a price such as "1.50" is an IPv4 address. */
    return bare && !span_equal(url->host, authority->host) ? "it is a number, not an IP address"
                                                           : NULL;
}

static char *decode_credentials(Span userinfo)
{
    if (userinfo.length == 0)
        return NULL;
    GString *decoded = g_string_new(NULL);
    url_append_unescaped(decoded, userinfo);
    g_string_append(decoded, span_contains(userinfo, ":") ? "" : ":");
    return g_string_free(decoded, FALSE);
}

/* `rest` starts with the authority; `scheme` is absent if none was typed. */
static const char *build(Span scheme, Span rest, TypedUrl *typed)
{
    const bool bare = scheme.length == 0;
    const Authority authority = url_split_authority(rest);
    const char *fault = bare ? bare_fault(rest, &authority) : NULL;
    if (fault || (fault = authority_fault(&authority)))
        return fault;

    g_autoptr(GString) whole = g_string_new(NULL);
    text_append(whole, bare ? SPAN("https") : scheme);
    text_append(whole, SPAN("://"));
    text_append(whole, rest);
    g_autoptr(GString) text = g_string_new(NULL);
    Url url;
    if (!url_parse(span_of_string(whole), NULL, NULL, text, &url))
        return "its host is not a valid name or IP address";
    fault = host_fault(&url, &authority, bare);
    if (!fault)
        *typed = (TypedUrl){span_dup(url.text), bare, decode_credentials(authority.userinfo),
                            span_dup(route_of(rest))};
    return fault;
}

static const char *build_bare(Span text, TypedUrl *typed)
{
    Address address;
    if (text.data[0] != '[' && span_contains(text, ":") && address_parse(text, &address)) {
        g_autofree char *bracketed = g_strdup_printf("[%.*s]", SPAN_ARGS(text));
        return build((Span){0}, (Span){bracketed, strlen(bracketed)}, typed);
    }
    return build((Span){0}, span_has_prefix(text, SPAN("//")) ? skip_slashes(text) : text, typed);
}

static const char *parse(Span text, TypedUrl *typed)
{
    if (text.length > TYPED_URL_MAX)
        return "it is longer than " G_STRINGIFY(TYPED_URL_MAX) " bytes";
    if (text.length > 0 && !g_utf8_validate_len(text.data, text.length, NULL))
        return "it is not UTF-8 text";
    if (text.length > 0)
        text = trim_blanks(text);
    const char *fault = text_fault(text);
    if (fault)
        return fault;
    const Span scheme = typed_scheme(text);
    if (scheme.length == 0)
        return build_bare(text, typed);
    if (!is_web_scheme(scheme))
        return "its scheme is not http or https";
    return build(scheme, skip_slashes(after_scheme(text, scheme)), typed);
}

bool url_parse_typed(Span text, TypedUrl *typed, GError **error)
{
    *typed = (TypedUrl){0};
    const char *fault = parse(text, typed);
    if (!fault)
        return true;
    g_autofree char *shown = error ? url_show_typed(span_trim(text)) : NULL;
    return error && error_usage(error, "'%s' is not a URL: %s", shown, fault);
}

void typed_url_clear(TypedUrl *typed)
{
    g_clear_pointer(&typed->url, g_free);
    g_clear_pointer(&typed->credentials, g_free);
    g_clear_pointer(&typed->route, g_free);
}
