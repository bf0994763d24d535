/* Writing text so that CommonMark, and its extensions for tables and struck text, leave it alone.
 */
#pragma once

#include "web/markdown/paragraph.h"

/* `text` has no line break. `line` is where the line began in `markdown`: "1." and "-" are markup
 * only there. */
void escape_text(GString *markdown, size_t line, Span text, ParagraphPlace place);

/* Whether escape_code() can hold this text. */
bool escape_can_be_code(Span text, bool in_link);

/* As a code span. `text` has no space at either end. */
void escape_code(GString *markdown, Span text, ParagraphPlace place);

/* For the parentheses of a link. */
void escape_destination(GString *markdown, Span url);

size_t escape_longest_backticks(Span text);

static inline void append_span(GString *string, Span span)
{
    g_string_append_len(string, span.data, (gssize)span.length);
}

static inline void append_repeated(GString *string, char c, size_t count)
{
    const size_t start = string->len;
    g_string_set_size(string, start + count);
    memset(string->str + start, c, count);
}
