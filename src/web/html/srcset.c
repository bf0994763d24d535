#include "web/html/srcset.h"

#include "web/html/bytes.h"

/* Descriptors end at a comma that is outside parentheses. */
static const char *skip_descriptors(const char *at, const char *end)
{
    bool in_parentheses = false;
    for (; at < end && (in_parentheses || *at != ','); at++)
        in_parentheses = in_parentheses ? *at != ')' : *at == '(';
    return at;
}

Span srcset_next(Span *rest)
{
    const char *end = rest->data + rest->length;
    const char *at = rest->data;
    while (at < end && (*at == ',' || byte_is_space(*at)))
        at++;
    if (at == end)
        return (Span){0};

    const char *start = at;
    while (at < end && !byte_is_space(*at))
        at++;
    *rest = bytes_between(at[-1] == ',' ? at : skip_descriptors(at, end), end);
    while (at[-1] == ',')
        at--;
    return bytes_between(start, at);
}
