/* Character references, for the skimmer. It knows numbers and the commonest names; gumbo is asked
 * about any other, once. */
#pragma once

#include "base/span.h"

typedef struct {
    GHashTable *answers; /* gumbo's, by question */
    GString *scratch;
    size_t questions; /* put to gumbo for this page */
    bool unsure;      /* this page has a reference that gumbo might read differently */
} References;

void references_init(References *references);
void references_clear(References *references);
void references_start_page(References *references);

/* Reads from the '&' at `*at`, which is padded (see bytes.h), and moves past what it has read.
 * Returns that as UTF-8, valid until the next call: at most twice as many bytes. */
Span references_read(References *references, const char **at, const char *end, bool in_attribute);
