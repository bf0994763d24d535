/* The basic URL parser, for http and https. It decides how much of the base a reference keeps, and
 * leaves each part to its own file. Ordinary links are written once and allocate nothing. */
#include "web/url_internal.h"

static inline bool is_scheme_character(char c)
{
    return g_ascii_isalnum(c) || c == '+' || c == '-' || c == '.';
}

Span url_scheme(Span text)
{
    if (text.length == 0 || !g_ascii_isalpha(text.data[0]))
        return (Span){0};
    const char *colon = memchr(text.data, ':', text.length);
    if (!colon)
        return (Span){0};
    for (const char *c = text.data; c < colon; c++) {
        if (!is_scheme_character(*c))
            return (Span){0};
    }
    return span_slice(text, 0, (size_t)(colon - text.data));
}

/* Setting bit 5 lowers a letter, and turns no other character of a scheme into a letter. */
static bool is_web_scheme(Span scheme, bool *https)
{
    if (scheme.length != strlen("http") && scheme.length != strlen("https"))
        return false;
    for (size_t i = 0; i < scheme.length; i++) {
        if ((scheme.data[i] | 0x20) != "https"[i])
            return false;
    }
    *https = scheme.length == strlen("https");
    return true;
}

static Span scheme_prefix(bool https)
{
    return https ? SPAN("https://") : SPAN("http://");
}

/* The text may move until it is complete, so until then `url` holds only the lengths of its parts.
 * This sets their pointers. */
static void point_into(Url *url, GString *text)
{
    text->str[text->len] = '\0';
    url->text = span_of_string(text);
    url->origin.data = text->str;
    url->host.data = text->str + scheme_prefix(url->https).length;
    url->path.data = text->str + url->origin.length;
    const size_t path_end = url->origin.length + url->path.length;
    url->query = path_end < text->len ? text_from(text, path_end + 1) : (Span){0};
}

static bool append_query(GString *text, Span query, const Charset *charset)
{
    text_append(text, SPAN("?"));
    return url_append_escaped(text, query, ESCAPE_QUERY, charset);
}

static bool append_absolute_path(GString *text, Span path)
{
    const size_t root = text->len;
    text_append(text, SPAN("/"));
    return path.length == 0 || url_append_path(text, root, span_slice(path, 1, path.length));
}

static bool append_absolute(GString *text, Span rest, Url *url)
{
    text_append(text, scheme_prefix(url->https));
    if (!url_append_authority(text, &rest, url))
        return false;
    url->origin.length = text->len;
    return append_absolute_path(text, rest);
}

static bool append_relative(GString *text, Span path, const Url *base, Url *url)
{
    const size_t root = base->origin.length;
    url->origin.length = root;
    url->host.length = base->host.length;
    url->port = base->port;
    if (path.length == 0) {
        text_append(text, span_slice(base->text, 0, root + base->path.length));
        return true;
    }
    if (is_slash(path.data[0])) {
        text_append(text, base->origin);
        return append_absolute_path(text, path);
    }
    const char *last_slash = memrchr(base->path.data, '/', base->path.length);
    if (!last_slash)
        return false;
    text_append(text, span_slice(base->text, 0, (size_t)(last_slash + 1 - base->text.data)));
    return url_append_path(text, root, path);
}

static bool starts_with_two_slashes(Span text)
{
    return text.length >= 2 && is_slash(text.data[0]) && is_slash(text.data[1]);
}

/* Fails if it meets a tab or newline. The caller then removes those and tries again, so clean links
 * are never searched for them. */
static bool resolve(Span reference, const Url *base, const Charset *charset, GString *text,
                    Url *url)
{
    Span query = reference;
    Span rest = span_cut(&query, '?');
    const Span scheme = url_scheme(rest);
    if (scheme.length > 0) {
        if (!is_web_scheme(scheme, &url->https))
            return false;
        rest = span_slice(rest, scheme.length + 1, rest.length);
    } else if (base) {
        url->https = base->https;
    } else {
        return false;
    }

    text->len = 0;
    const bool relative = base && base->https == url->https && !starts_with_two_slashes(rest);
    if (!(relative ? append_relative(text, rest, base, url)
                   : append_absolute(text, skip_slashes(rest), url)))
        return false;
    url->path.length = text->len - url->origin.length;

    if (!query.data && relative && rest.length == 0)
        query = base->query;
    if (query.data && !append_query(text, query, charset))
        return false;
    point_into(url, text);
    return true;
}

static bool resolve_without_newlines(Span reference, const Url *base, const Charset *charset,
                                     GString *text, Url *url)
{
    size_t first = 0;
    while (first < reference.length && !is_tab_or_newline(reference.data[first]))
        first++;
    if (first == reference.length)
        return false;
    g_autoptr(GString) joined = g_string_new_len(reference.data, (gssize)first);
    for (size_t i = first; i < reference.length; i++) {
        if (!is_tab_or_newline(reference.data[i]))
            g_string_append_c(joined, reference.data[i]);
    }
    return resolve(span_of_string(joined), base, charset, text, url);
}

static Span trim_controls_and_spaces(Span text)
{
    while (text.length > 0 && (uint8_t)text.data[0] <= ' ')
        text = span_slice(text, 1, text.length);
    while (text.length > 0 && (uint8_t)text.data[text.length - 1] <= ' ')
        text.length--;
    return text;
}

bool url_parse(Span reference, const Url *base, const Charset *charset, GString *buffer, Url *url)
{
    Span fragment = trim_controls_and_spaces(reference);
    reference = span_cut(&fragment, '#');
    if (resolve(reference, base, charset, buffer, url) ||
        resolve_without_newlines(reference, base, charset, buffer, url))
        return true;
    g_string_truncate(buffer, 0);
    return false;
}

Url url_view(Span text)
{
    if (!text.data)
        text = SPAN("");
    Url url = {.text = text, .https = text.length > 4 && text.data[4] == 's'};
    url.port = url.https ? HTTPS_PORT : HTTP_PORT;

    const size_t host_start = MIN(scheme_prefix(url.https).length, text.length);
    Span rest = span_slice(text, host_start, text.length);
    url.host = span_cut(&rest, '/');
    url.origin = span_slice(text, 0, host_start + url.host.length);

    /* A port is the digits after a colon at the very end; an IPv6 address ends in a bracket. */
    size_t digits = url.host.length;
    while (digits > 0 && g_ascii_isdigit(url.host.data[digits - 1]))
        digits--;
    if (digits > 0 && url.host.data[digits - 1] == ':' &&
        url_parse_port(span_slice(url.host, digits, url.host.length), &url.port))
        url.host.length = digits - 1;

    Span route = span_slice(text, url.origin.length, text.length);
    url.query = span_cut(&route, '#');
    url.path = span_cut(&url.query, '?');
    return url;
}
