/* The skimmer's tree construction: what each token does to the stack of open elements, and where
 * its element or text goes. start_tag.c and end_tag.c have the rules for tags. */
#pragma once

#include "web/html/node_maker.h"
#include "web/html/stack.h"

typedef enum {
    QUIRKS_UNKNOWN,
    QUIRKS_ON,
    QUIRKS_OFF
} Quirks;

typedef struct {
    NodeMaker *maker; /* NULL while streaming */
    const char *end;  /* of the source */
    Span doctype;
    Quirks quirks;
    bool head_opened;
    bool head_closed;
    const char *form; /* the standard's form element pointer, as Element.name; or NULL */
    /* For this token, a node that would go directly into a table goes before the table. */
    bool fosters;
    bool corrects_gumbo; /* as in HtmlPage */
    Stack stack;
} Nesting;

void nesting_start_page(Nesting *nesting, Span source, NodeMaker *maker);

/* The contexts in which text other than white space must go through nesting_text(). */
#define NESTING_TEXT_MATTERS (IN_HEAD | IN_TABLE_FRAME | IN_FOREIGN)

/* The contexts in which a start tag does more than push its element, or nothing if it is void. */
unsigned nesting_conflicts(Tag tag);

/* Returns whether the tag opened an element of raw text, which the caller must read and pop. */
bool nesting_start_tag(Nesting *nesting, Tag tag, const TagToken *token);
void nesting_end_tag(Nesting *nesting, Tag tag, Span name);

/* Text between tags, undecoded and not empty. */
void nesting_text(Nesting *nesting, Span text);

/* The content of a CDATA section, or of an element such as script or title. */
void nesting_raw_text(Nesting *nesting, Span text, StringKind kind);

bool nesting_in_quirks_mode(Nesting *nesting);

/* The rest is for start_tag.c, end_tag.c and formatting.c. */

/* Each adds an element to the tree or shows it to the extractor, and pushes it. An implied element
 * has no start tag, like the tbody of <table><tr>. */
Element *nesting_open(Nesting *nesting, Tag tag, Namespace space, const TagToken *token);
void nesting_open_implied(Nesting *nesting, Tag tag);

/* Puts `node` last in `parent`, or before the table if it is to be fostered. */
void nesting_place(Nesting *nesting, const Element *parent, Node *node);

/* For the start tag of html, head or body, whose elements are always there. */
void nesting_add_attributes(Nesting *nesting, Tag tag, const TagToken *token);

void nesting_leave_head(Nesting *nesting);
