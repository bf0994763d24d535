#include "format/warc/surt.h"

#include "format/escape.h"

/* "www." or "www2.". */
static Span without_www(Span host)
{
    if (!span_has_prefix(host, SPAN("www")))
        return host;
    size_t at = strlen("www");
    while (at < host.length && g_ascii_isdigit(host.data[at]))
        at++;
    return at < host.length && host.data[at] == '.' ? span_slice(host, at + 1, host.length) : host;
}

static void append_host(GString *out, Span host)
{
    if (span_has_prefix(host, SPAN("["))) {
        append_span(out, span_slice(host, 1, host.length - 1));
        return;
    }
    while (host.length > 0 && host.data[host.length - 1] == '.')
        host.length--;
    host = without_www(host);
    for (const char *dot; (dot = memrchr(host.data, '.', host.length));) {
        const size_t at = (size_t)(dot - host.data);
        append_span(out, span_slice(host, at + 1, host.length));
        g_string_append_c(out, ',');
        host.length = at;
    }
    append_span(out, host);
}

static bool ends_in_escape(const GString *text)
{
    const char *end = text->str + text->len;
    return text->len >= 3 && end[-3] == '%' && g_ascii_isxdigit(end[-2]) &&
           g_ascii_isxdigit(end[-1]);
}

/* Decodes escapes again and again until none is left: "%2541" becomes "A". It needs only one
 * pass. */
static GString *unescaped(Span text)
{
    GString *plain = g_string_sized_new(text.length);
    for (size_t i = 0; i < text.length; i++) {
        g_string_append_c(plain, text.data[i]);
        while (ends_in_escape(plain)) {
            char *escape = plain->str + plain->len - 3;
            *escape =
                (char)(g_ascii_xdigit_value(escape[1]) * 16 + g_ascii_xdigit_value(escape[2]));
            g_string_truncate(plain, plain->len - 2);
        }
    }
    return plain;
}

static void append_escaped(GString *out, Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if (g_ascii_isgraph(c) && c != '#' && c != '%')
            g_string_append_c(out, g_ascii_tolower(c));
        else
            g_string_append_printf(out, "%%%02x", (unsigned char)c);
    }
}

/* Without empty segments, and so without a final slash. */
static void append_path(GString *out, Span path)
{
    g_autoptr(GString) plain = unescaped(path);
    const size_t start = out->len;
    for (Span rest = span_of_string(plain); rest.data;) {
        const Span segment = span_cut(&rest, '/');
        if (segment.length > 0) {
            g_string_append_c(out, '/');
            append_escaped(out, segment);
        }
    }
    if (out->len == start)
        g_string_append_c(out, '/');
}

/* By name, and then by value. */
static int compare_parameters(const void *a, const void *b)
{
    const char *first = *(char *const *)a;
    const char *second = *(char *const *)b;
    const size_t first_name = strcspn(first, "=");
    const size_t second_name = strcspn(second, "=");
    if (first_name == second_name)
        return strcmp(first, second);
    const int order = memcmp(first, second, MIN(first_name, second_name));
    return order != 0 ? order : (int)first_name - (int)second_name;
}

static void append_query(GString *out, Span query)
{
    g_autoptr(GString) plain = unescaped(query);
    g_autoptr(GString) escaped = g_string_new(NULL);
    append_escaped(escaped, span_of_string(plain));
    g_auto(GStrv) parameters = g_strsplit(escaped->str, "&", -1);
    qsort(parameters, g_strv_length(parameters), sizeof *parameters, compare_parameters);
    for (size_t i = 0; parameters[i]; i++) {
        g_string_append_c(out, i == 0 ? '?' : '&');
        g_string_append(out, parameters[i]);
    }
}

void surt_append(GString *out, const Url *url)
{
    append_host(out, url->host);
    if (url->port != (url->https ? 443 : 80))
        g_string_append_printf(out, ":%u", url->port);
    g_string_append_c(out, ')');
    append_path(out, url->path);
    if (url->query.length > 0)
        append_query(out, url->query);
}
