/* The lists, parameters and quoted strings that many header fields share (RFC 9110, 5.6). */
#pragma once

#include "base/span.h"

/* Like span_cut(), but a separator inside a quoted string does not count. */
Span field_cut(Span *rest, char separator);

/* A parameter's value as a new string, without its quotes and backslash escapes. */
char *field_unquote(Span value);
