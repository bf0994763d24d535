/* What a search learns from a URL alone. It is NUL-terminated, and may be any node's name. */
#pragma once

#include "base/span.h"

/* As a person reads it: without its scheme, escapes and punycode. It may not be valid UTF-8. */
char *page_name_readable(Span url);

/* The "type" part of a score: 0.5 for a host's home page, plus 0.5 for an institution's domain such
 * as .edu or .gov. */
double page_name_type_score(Span url);
