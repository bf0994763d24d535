#include "web/html/xhtml.h"

#include "web/html/token.h"

static void append_between(GString *html, const char *start, const char *end)
{
    g_string_append_len(html, start, end - start);
}

/* Each of these returns what follows the token that it has copied. */

static const char *copy_cdata(const char *content, const char *end, GString *html)
{
    const char *close = memmem(content, (size_t)(end - content), "]]>", 3);
    for (const char *at = content; at < (close ? close : end); at++) {
        if (*at == '<')
            g_string_append(html, "&lt;");
        else if (*at == '&')
            g_string_append(html, "&amp;");
        else
            g_string_append_c(html, *at);
    }
    return close ? close + 3 : end;
}

static const char *copy_start_tag(const char *start, const char *end, GString *html)
{
    TagToken token;
    const char *after = token_read_tag(start + 1, end, &token);
    if (!after)
        return end;
    if (!token.self_closing || tag_is(tag_named(token.name), IS_VOID)) {
        append_between(html, start, after);
        return after;
    }
    append_between(html, start, after - 2);
    g_string_append(html, "></");
    g_string_append_len(html, token.name.data, (gssize)token.name.length);
    g_string_append_c(html, '>');
    return after;
}

static const char *copy_token(const char *at, const char *end, GString *html)
{
    const Span rest = bytes_between(at, end);
    if (span_has_prefix(rest, SPAN("<![CDATA[")))
        return copy_cdata(at + strlen("<![CDATA["), end, html);
    if (rest.length > 1 && at[0] == '<' && g_ascii_isalpha(at[1]))
        return copy_start_tag(at, end, html);
    const char *after = span_has_prefix(rest, SPAN("<!--")) ? token_skip_comment(at, end)
                                                            : bytes_find(at + 1, end, '<');
    append_between(html, at, after);
    return after;
}

void xhtml_to_html(Span source, GString *html)
{
    const char *end = source.data + source.length;
    for (const char *at = source.data; at < end;)
        at = copy_token(at, end, html);
}
