#include "web/unusable_link.h"

#include "web/url_internal.h"

enum {
    MAX_SCHEME = 64
};

/* A browser skips controls and spaces before a URL, and tabs and line breaks within it. */
static Span read_scheme(Span href, char buffer[static MAX_SCHEME])
{
    size_t length = 0;
    for (size_t i = 0; i < href.length && length < MAX_SCHEME; i++) {
        const char c = href.data[i];
        if (length == 0 ? (unsigned char)c > ' ' : !is_tab_or_newline(c))
            buffer[length++] = c;
    }
    return url_scheme((Span){buffer, length});
}

HrefFault unusable_link_fault(Span href)
{
    char buffer[MAX_SCHEME] = "";
    const Span scheme = read_scheme(href, buffer);
    if (scheme.length == 1 || span_equal_nocase(scheme, SPAN("file")))
        return HREF_LOCAL;
    const bool is_for_the_web = !scheme.data || span_equal_nocase(scheme, SPAN("http")) ||
                                span_equal_nocase(scheme, SPAN("https"));
    return is_for_the_web ? HREF_MALFORMED : HREF_HARMLESS;
}
