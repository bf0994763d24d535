#include "web/field_syntax.h"

Span field_cut(Span *rest, char separator)
{
    const Span whole = *rest;
    bool quoted = false;
    for (size_t i = 0; i < whole.length; i++) {
        const char c = whole.data[i];
        if (c == '"') {
            quoted = !quoted;
        } else if (quoted && c == '\\') {
            i++;
        } else if (!quoted && c == separator) {
            *rest = span_slice(whole, i + 1, whole.length);
            return span_slice(whole, 0, i);
        }
    }
    *rest = (Span){0};
    return whole;
}

char *field_unquote(Span value)
{
    if (!span_has_prefix(value, SPAN("\"")))
        return span_dup(value);
    GString *text = g_string_sized_new(value.length);
    for (size_t i = 1; i < value.length && value.data[i] != '"'; i++) {
        if (value.data[i] == '\\' && i + 1 < value.length)
            i++;
        g_string_append_c(text, value.data[i]);
    }
    return g_string_free(text, FALSE);
}

bool field_take_prefix(Span *rest, Span prefix)
{
    if (rest->length < prefix.length ||
        !span_equal_nocase(span_slice(*rest, 0, prefix.length), prefix))
        return false;
    *rest = span_slice(*rest, prefix.length, rest->length);
    return true;
}

Span field_cut_word(Span *rest)
{
    size_t end = 0;
    while (end < rest->length && !g_ascii_isspace(rest->data[end]))
        end++;
    const Span word = span_slice(*rest, 0, end);
    *rest = span_trim(span_slice(*rest, end, rest->length));
    return word;
}
