/* The skimmer's inner loop. Nine tags in ten are links, or only open or close an element that
 * nobody cares about. scan() takes those, and stops at any other. */
#pragma once

#include "web/html/marks.h"
#include "web/html/nesting.h"
#include "web/html/skimmer.h"

struct Skimmer {
    Span source;
    const char *end;
    const char *text;     /* all before it has been read */
    const uint16_t *mark; /* the next '<' */
    Transcript *transcript;

    /* The contexts in which scan() may not take a start tag, given `options`. */
    uint32_t conflicts[TAG_COUNT];
    uint32_t link_conflicts;
    HtmlOptions options;

    Marks marks;
    NodeMaker maker;
    Nesting nesting;
};

/* Reads text and plain tags from `mark` on. Returns the first '<' that it cannot take, or NULL at
 * the end of the marks. */
const char *scan(Skimmer *skimmer);

static inline bool is_letter(char byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26;
}

/* Given no single quote, `close` is inside a value only if the last double quote opens one. */
static inline bool is_outside_quotes(const char *name_end, const char *close)
{
    const char *quote = close - 1;
    while (*quote != '"' && quote > name_end)
        quote--;
    return *quote != '"' || (quote[-1] != '=' && (uint8_t)quote[-1] > ' ');
}

/* The '>' of a start tag that has no role or rel; NULL if it needs a closer look. */
static inline const char *find_plain_close(const Marks *marks, const char *name_end)
{
    if (*name_end == '>')
        return name_end;
    if (*name_end != ' ')
        return NULL;
    const char *stop = marks_next_stop(marks, name_end);
    return *stop == '>' && is_outside_quotes(name_end, stop) ? stop : NULL;
}
