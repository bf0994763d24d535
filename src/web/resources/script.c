#include "web/resources/script.h"

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Replaces the content of `value` with the literal that `text` begins with, after its opening
 * `quote`. False if that holds a space, the other quote, or any escape but "\/". */
static bool read_literal(Span text, char quote, GString *value)
{
    g_string_truncate(value, 0);
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if (is_quote(c) || g_ascii_isspace(c))
            return c == quote;
        if (c != '\\')
            g_string_append_c(value, c);
        else if (i + 1 == text.length || text.data[i + 1] != '/')
            return false;
    }
    return false;
}

static bool is_code_of(Span origin, Span url)
{
    if (!span_has_prefix(url, origin))
        return false;
    Span target = span_slice(url, origin.length, url.length);
    const Span path = span_cut(&target, '?');
    return span_has_prefix(path, SPAN("/")) && !span_contains(url, "{") &&
           (span_has_suffix(path, SPAN(".js")) || span_has_suffix(path, SPAN(".mjs")) ||
            span_has_suffix(path, SPAN(".css")));
}

void script_find_resources(Span script, Span origin, ResourceList *list)
{
    g_autoptr(GString) value = g_string_new(NULL);
    for (size_t i = 0; i < script.length; i++) {
        if (!is_quote(script.data[i]))
            continue;
        const Span rest = span_slice(script, i + 1, script.length);
        if (span_has_prefix(rest, SPAN("http")) && read_literal(rest, script.data[i], value) &&
            is_code_of(origin, span_of_string(value)))
            resource_list_add(list, span_of_string(value));
    }
}
