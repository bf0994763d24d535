/* The inner loop of streaming. Most tags are links, or like <span class="x"> and </span> only push
 * or pop an element that means nothing to the extractor. scan() handles those without reading their
 * attributes, and stops at any other tag, which skimmer.c then reads in full. */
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
    ptrdiff_t tokens_left; /* that may be read in full */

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

/* Whether the '>' at `close` ends a tag that has no single quote. It does not in <p title="a>b">,
 * which shows in that the last double quote before it follows '=' or white space. */
static inline bool is_outside_quotes(const char *name_end, const char *close)
{
    const char *quote = close - 1;
    while (*quote != '"' && quote > name_end)
        quote--;
    return *quote != '"' || (quote[-1] != '=' && (uint8_t)quote[-1] > ' ');
}

/* The '>' of a start tag that certainly has no role or rel; NULL if the tag must be read in full.
 */
static inline const char *find_plain_close(const Marks *marks, const char *name_end)
{
    if (*name_end == '>')
        return name_end;
    if (*name_end != ' ')
        return NULL;
    const char *stop = marks_next_stop(marks, name_end);
    return *stop == '>' && is_outside_quotes(name_end, stop) ? stop : NULL;
}
