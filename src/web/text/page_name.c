#include "web/text/page_name.h"

#include "web/domain.h"
#include "web/url.h"

static bool is_url(Span name)
{
    return span_has_prefix(name, SPAN("http://")) || span_has_prefix(name, SPAN("https://"));
}

/* Unlike GLib's, a stray percent sign is no error: URLs may have them. */
static void append_unescaped(GString *out, Span text)
{
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];
        if (byte == '%' && at + 2 < text.length && g_ascii_isxdigit(text.data[at + 1]) &&
            g_ascii_isxdigit(text.data[at + 2])) {
            byte = (char)(g_ascii_xdigit_value(text.data[at + 1]) << 4 |
                          g_ascii_xdigit_value(text.data[at + 2]));
            at += 2;
        }
        g_string_append_c(out, g_ascii_iscntrl(byte) ? ' ' : byte);
    }
}

char *page_name_readable(Span url)
{
    if (!is_url(url))
        return span_dup(url);
    const Url view = url_view(url);
    g_autofree char *host = span_dup(view.host);
    g_autofree char *unicode = strstr(host, "xn--") ? g_hostname_to_unicode(host) : NULL;
    GString *text = g_string_new(unicode ? unicode : host);
    append_unescaped(text, url_target(&view));
    return g_string_free(text, FALSE);
}

static bool is_home(const Url *url)
{
    Span path = url->path;
    const Span name = span_cut(&path, '.');
    const bool is_index =
        span_equal_nocase(name, SPAN("/index")) || span_equal_nocase(name, SPAN("/default"));
    const bool in_root = path.length == 0 || !memchr(path.data, '/', path.length);
    return !url->query.data && (url->path.length == 1 || (is_index && in_root));
}

/* By the public suffix, since anyone can have a host named "edu" or "gov". */
static bool is_institutional(Span host)
{
    static const char *const top_level[] = {"edu", "gov", "mil", "int", NULL};
    static const char *const second_level[] = {"ac",   "edu", "go", "gob", "gouv", "gov",
                                               "govt", "gc",  "gv", "mil", NULL};
    g_autofree char *name = span_dup(host);
    Span suffix = span_of(domain_of(name));
    span_cut(&suffix, '.');
    if (!suffix.data)
        return false;
    g_autofree char *first = span_dup(span_cut(&suffix, '.'));
    return suffix.length == 0 ? g_strv_contains(top_level, first)
                              : suffix.length == 2 && g_strv_contains(second_level, first);
}

double page_name_type_score(Span url)
{
    if (!is_url(url))
        return 0;
    const Url view = url_view(url);
    return (is_home(&view) + is_institutional(view.host)) / 2.0;
}
