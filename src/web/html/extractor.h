/* Finds what every crawl needs from a page: its links, title, base and robots directives. It is fed
 * elements and text in document order, by the skimmer as it streams or from a finished tree. */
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

/* Whether an HTML element without a role attribute means anything to the extractor, as img and nav
 * do and span does not. The skimmer need not feed it the others. */
bool extractor_wants(const HtmlOptions *options, Tag tag);

/* Whether the extractor reads any attribute of such an element other than role. */
bool extractor_reads_attributes(const HtmlOptions *options, Tag tag);

/* Whether it needs the content of a raw text element: that of a title, but not of a script. */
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
