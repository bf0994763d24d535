/* The value is read as words, since pages separate them with commas, semicolons or spaces alike. A
 * word before a colon is either a directive that takes a value ("max-snippet: 20"), or the robot
 * that the rest is for ("googlebot: noindex"). */
#include "web/directives.h"

#include "web/robots.h"

static bool is_separator(char c)
{
    return g_ascii_isspace(c) || c == ',' || c == ';' || c == ':' || c == '"' || c == '\'';
}

static Span take_word(Span *rest)
{
    size_t start = 0;
    while (start < rest->length && is_separator(rest->data[start]))
        start++;
    size_t end = start;
    while (end < rest->length && !is_separator(rest->data[end]))
        end++;
    const Span word = span_slice(*rest, start, end);
    *rest = span_trim(span_slice(*rest, end, rest->length));
    return word;
}

static bool takes_a_value(Span word)
{
    return span_equal_nocase(word, SPAN("max-image-preview")) ||
           span_equal_nocase(word, SPAN("max-video-preview")) ||
           span_equal_nocase(word, SPAN("max-snippet")) ||
           span_equal_nocase(word, SPAN("unavailable_after"));
}

static bool addresses_us(Span robot)
{
    const Span product = span_cut(&robot, '/');
    return span_equal_nocase(product, SPAN(ROBOTS_TOKEN)) || span_equal(product, SPAN("*")) ||
           span_equal_nocase(product, SPAN("robots")) || span_equal_nocase(product, SPAN("all"));
}

void directives_add(Directives *directives, Span value)
{
    bool for_us = true;
    for (Span rest = value; rest.length > 0;) {
        const Span word = take_word(&rest);
        const bool none = span_equal_nocase(word, SPAN("none"));
        const bool noindex = none || span_equal_nocase(word, SPAN("noindex"));
        const bool nofollow = none || span_equal_nocase(word, SPAN("nofollow"));
        if (noindex || nofollow) {
            directives->noindex |= for_us && noindex;
            directives->nofollow |= for_us && nofollow;
        } else if (span_has_prefix(rest, SPAN(":"))) {
            if (takes_a_value(word))
                take_word(&rest);                    /* "max-image-preview: none" is no "none" */
            else if (!g_ascii_isdigit(word.data[0])) /* not the hour of a date */
                for_us = addresses_us(word);
        }
    }
}
