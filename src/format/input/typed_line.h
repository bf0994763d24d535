/* A line of a file that people type, or paste from a web page. */
#pragma once

#include "base/span.h"

/* A copy without white space at its ends. A no-break space becomes a plain one: it looks the same,
 * and would otherwise become an unseen part of a pattern that then never matches. */
static inline char *typed_line_copy(Span line)
{
    g_autofree char *text = span_dup(line);
    g_auto(GStrv) pieces = g_strsplit(text, "\u00A0", -1);
    return g_strstrip(g_strjoinv(" ", pieces));
}
