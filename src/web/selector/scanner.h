/* The tokens of CSS Syntax Level 3 that selectors use. Each function removes what it has read from
 * the start of `*rest`. */
#pragma once

#include "web/selector/syntax.h"

/* White space and comments. Returns whether there was white space. */
bool scan_space(Span *rest);

bool scan_char(Span *rest, char c);

/* With its escapes undone: "md\:flex" is md:flex. NULL if no identifier stands here. */
GString *scan_identifier(Span *rest);

/* An identifier, or a string in quotes. NULL if there is neither, or the quote is not closed. */
GString *scan_value(Span *rest);

/* A word in any case, unless it is only the start of a longer one. */
bool scan_keyword(Span *rest, const char *word);

/* "odd", "even", "3", "-n + 2", "2n-1". Sets the step and the offset. */
bool scan_nth(Span *rest, Nth *nth);
