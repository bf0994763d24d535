/* The fast parser. It follows the HTML standard's tree construction for the markup that real pages
 * have, and says when it meets something that it leaves to gumbo. It works in one of two ways:
 *
 *   - Streaming: it hops from tag to tag, and feeds the extractor only what concerns it.
 *   - Building: it makes the whole tree, which takes a few times as long. That also lets it move
 *     nodes, as the parser does for <a><div></a> or for text between the rows of a table. */
#pragma once

#include "web/html/builder.h"
#include "web/html/stack.h"

typedef struct Skimmer Skimmer;

typedef struct {
    Span source; /* in an encoding that keeps ASCII, and padded (see bytes.h) */
    Decoder decoder;
    const HtmlOptions *options;
    Builder *builder; /* just started; NULL to stream */
    bool regardless;  /* read on where the reading stops being exact */
} SkimJob;

typedef struct {
    Certainty certainty;
    bool quirks;         /* as in Document, if it was building */
    bool corrects_gumbo; /* as in HtmlPage */
} SkimResult;

Skimmer *skimmer_new(Extractor *extractor);
void skimmer_free(Skimmer *skimmer);

/* Takes time in proportion to the length of the source, whatever it holds. */
SkimResult skimmer_read(Skimmer *skimmer, const SkimJob *job);
