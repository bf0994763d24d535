#include "web/refresh.h"

#include "web/field_syntax.h"

/* Removes `word`, in any case, and the white space after it, if `rest` starts with it. */
static bool take(Span *rest, Span word)
{
    if (!field_take_prefix(rest, word))
        return false;
    *rest = span_trim(*rest);
    return true;
}

/* Removes the number of seconds and its separator. False if either is malformed. */
static bool take_time(Span *rest)
{
    size_t end = 0;
    while (end < rest->length && (g_ascii_isdigit(rest->data[end]) || rest->data[end] == '.'))
        end++;
    if (end == 0 || end == rest->length)
        return false;
    const bool spaced = g_ascii_isspace(rest->data[end]);
    *rest = span_trim(span_slice(*rest, end, rest->length));
    return take(rest, SPAN(";")) || take(rest, SPAN(",")) || spaced;
}

static Span unquoted(Span text)
{
    if (text.length == 0 || (text.data[0] != '"' && text.data[0] != '\''))
        return text;
    Span inside = span_slice(text, 1, text.length);
    return span_trim(span_cut(&inside, text.data[0]));
}

Span refresh_target(Span content)
{
    Span rest = span_trim(content);
    if (!take_time(&rest))
        return (Span){0};
    Span after_label = rest;
    if (take(&after_label, SPAN("url")) && take(&after_label, SPAN("=")))
        rest = after_label;
    const Span target = unquoted(rest);
    return target.length > 0 ? target : (Span){0};
}
