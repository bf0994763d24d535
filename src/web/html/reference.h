/* Decodes character references such as &eacute; and &#233; for the skimmer. Numbers and the five
 * commonest names are decoded here. For the other 2,200 names, gumbo has the table but does not
 * export it: we give gumbo a tiny page that holds the reference, and cache what comes out. */
#pragma once

#include "base/span.h"

typedef struct {
    GHashTable *cache; /* from such a tiny page to its decoded text */
    GString *scratch;
    size_t lookups; /* the cache's misses on this page */
    size_t left;    /* how many more may be read */
    bool unsure;    /* this page has a reference that gumbo might read differently */
} References;

void references_init(References *references);
void references_clear(References *references);
/* After `most` references the page is unsure, and the rest of each string is skipped. */
void references_start_page(References *references, size_t most);

/* Reads from the '&' at `*at`, which is padded (see bytes.h), and moves past what it has read.
 * Returns that as UTF-8, valid until the next call: at most twice as many bytes. */
Span references_read(References *references, const char **at, const char *end, bool in_attribute);
