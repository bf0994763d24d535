/* Indexing directives, from a robots meta tag or an X-Robots-Tag header. */
#pragma once

#include "base/span.h"

typedef struct {
    bool noindex;
    bool nofollow;
} Directives;

/* Adds what `value` asks of us. Parts addressed to another robot ("otherbot: none") are ignored. */
void directives_add(Directives *directives, Span value);
