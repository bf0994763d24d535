/* The fast path: hops from tag to tag, builds no tree, and feeds the extractor what the tree would
 * have fed it. It knows when it cannot be sure of that. */
#pragma once

#include "web/html/extractor.h"

typedef struct Skimmer Skimmer;

typedef enum {
    SKIM_EXACTLY,    /* stops at the first doubt */
    SKIM_REGARDLESS, /* reads on in source order */
} SkimMode;

Skimmer *skimmer_new(Extractor *extractor);
void skimmer_free(Skimmer *skimmer);

/* Returns whether there was no doubt. `source` keeps ASCII and is padded (see bytes.h). Takes time
 * in proportion to its length, whatever it holds. */
bool skimmer_read(Skimmer *skimmer, Span source, const HtmlOptions *options, SkimMode mode);
