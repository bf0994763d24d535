/* What a search learns from a URL alone. It is NUL-terminated, and may be any node's name. */
#pragma once

#include "base/span.h"

/* As a person reads it: without its scheme, escapes and punycode. It may not be valid UTF-8. */
char *page_name_readable(Span url);

/* A half for a site's home page, and a half for the domain of a school, a state or a treaty body.
 */
double page_name_standing(Span url);
