/* Notices the same page under URLs of different patterns. That is all that gives away a trap whose
 * URLs have no shape in common, such as those with a short random token.
 *
 * It runs for every page, so it works in memory and from what the parser gives anyway: the text is
 * asked for only while titles repeat. What it forgets, or cannot tell, counts as no copy. */
#pragma once

#include "frontier/pattern.h"
#include "web/html/html.h"

typedef struct Copies Copies;

Copies *copies_new(void);
void copies_free(Copies *copies);

typedef struct {
    uint64_t site;    /* the host, or the domain if its subdomains share their patterns */
    uint32_t host;    /* these two tell a repeat within a pattern, which is that pattern's affair */
    uint32_t pattern; /* with its codes; or the URL, where the pattern says nothing */
} CopyPlace;

CopyPlace copies_place(const Url *url, const PatternShape *shape, Span pattern);

bool copies_wants_text(const Copies *copies, const CopyPlace *place);

typedef struct {
    unsigned number; /* 0 for an original, 1 for its first copy */
    bool of_other_host;
} Copy;

Copy copies_note(Copies *copies, const CopyPlace *place, const Url *url, const PatternShape *shape,
                 const HtmlPage *page);
