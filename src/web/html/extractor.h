/* Decides what a link, the title, the base, a region, a robots tag and visible text are. Either
 * parser feeds it the elements and text of a page, in document order. */
#pragma once

#include "web/html/attributes.h"
#include "web/html/decoder.h"
#include "web/html/html.h"
#include "web/html/tag.h"
#include "web/html/transcript.h"

typedef struct Extractor Extractor;

Extractor *extractor_new(void);
void extractor_free(Extractor *extractor);

/* `decoder` suits the attributes and text that will be fed. */
void extractor_start(Extractor *extractor, const HtmlOptions *options, Decoder decoder,
                     size_t page_length);

/* Whether an HTML element can matter even if it has no role. A parser may leave out the others. */
bool extractor_wants(const HtmlOptions *options, Tag tag);

/* Whether any attribute of it but the role can matter. */
bool extractor_reads_attributes(const HtmlOptions *options, Tag tag);

/* Whether the content of a raw text element can matter. */
bool extractor_wants_text(Tag tag);

/* Returns whether extractor_close() must be called at the element's end; never for a void one. */
bool extractor_open(Extractor *extractor, Tag tag, Namespace space, const Attributes *attributes);
void extractor_close(Extractor *extractor);

/* extractor_open() for an a element. */
bool extractor_open_link(Extractor *extractor, Namespace space, const Attributes *attributes);

/* Feeds all the elements and text of a tree, which may be of any depth. */
void extractor_read_tree(Extractor *extractor, const Node *root);

/* Where the parser appends all text. */
Transcript *extractor_transcript(Extractor *extractor);

/* The first meta element to state an encoding overrules `tentative`, unless that is NULL. This
 * holds for every reading until the next call. */
void extractor_assume_charset(Extractor *extractor, const Charset *tentative);

/* Another encoding in which the page must be read again, so that a parser may stop; or NULL. */
const Charset *extractor_overruling_charset(const Extractor *extractor);

/* Closes what is open and fills in `page`, all but its `charset` and `skimmed`. */
void extractor_finish(Extractor *extractor, HtmlPage *page);
