/* The words, lists and quoted strings that header fields share (RFC 9110, 5.6), and with them
 * the lines of robots.txt and cookies.txt. */
#pragma once

#include "base/span.h"

/* Like span_cut(), but a separator inside a quoted string does not count. */
Span field_cut(Span *rest, char separator);

/* A parameter's value as a new string, without its quotes and backslash escapes. */
char *field_unquote(Span value);

/* Removes `prefix`, in any case, if `rest` starts with it. */
bool field_take_prefix(Span *rest, Span prefix);

/* Removes and returns what comes before the first white space, and trims what is left. */
Span field_cut_word(Span *rest);

/* Whether `word`, in any case, is in `words`, a list separated by single spaces. */
static inline bool field_has_word(Span words, Span word)
{
    while (words.length >= word.length)
        if (span_equal_nocase(span_cut(&words, ' '), word))
            return true;
    return false;
}
