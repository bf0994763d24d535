/* The CSS scanner. The input is a stylesheet, and also serves as the text of a URL. */
#include "fuzz.h"

#include "web/resources/css.h"

static ResourceList *find(Span css)
{
    ResourceList *list = resource_list_new();
    css_find_resources_in_bytes(css, charset_utf8(), list);
    return list;
}

static void assert_same_links(const ResourceList *a, const ResourceList *b)
{
    g_assert_cmpuint(a->links->len, ==, b->links->len);
    for (guint i = 0; i < a->links->len; i++) {
        const Span href = g_array_index(a->links, Link, i).href;
        g_assert_true(href.length > 0 && fuzz_is_utf8(href));
        fuzz_assert_same(href, g_array_index(b->links, Link, i).href);
    }
}

static void check_line_endings(Span css)
{
    g_autoptr(ResourceList) found = find(css);
    g_autoptr(GString) other = fuzz_replace(css, '\n', fuzz_has_byte(css, '\r') ? "\n" : "\r\n");
    g_autoptr(ResourceList) again = find(span_of_string(other));
    assert_same_links(found, again);
}

/* Any text that is escaped comes back as it was, from a string and from a bare url(). */
static void check_escapes(Span text)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *c = text.data; c < text.data + text.length; c = g_utf8_next_char(c))
        g_string_append_printf(escaped, "\\%x ", g_utf8_get_char(c));
    g_autofree char *css = g_strdup_printf("@import '%s';a{b:url(%s)}", escaped->str, escaped->str);
    g_autoptr(ResourceList) found = find(span_of(css));
    g_autoptr(ResourceList) expected = resource_list_new();
    resource_list_add(expected, text);
    resource_list_add(expected, text);
    assert_same_links(found, expected);
}

void fuzz_one(Span input)
{
    g_autoptr(ResourceList) list = resource_list_new();
    css_find_resources_in_bytes(input, NULL, list);
    for (guint i = 0; i < list->links->len; i++)
        g_assert_true(fuzz_is_utf8(g_array_index(list->links, Link, i).href));
    if (!fuzz_is_utf8(input))
        return;
    check_line_endings(input);
    check_escapes(input);
}
