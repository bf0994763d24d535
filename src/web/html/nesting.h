/* What each token does to the stack of open elements: the part of the HTML standard's tree
 * construction that only opens and closes elements. The rest of it is a doubt (see stack.h). */
#pragma once

#include "web/html/stack.h"
#include "web/html/token.h"

typedef enum {
    QUIRKS_UNKNOWN,
    QUIRKS_ON,
    QUIRKS_OFF
} Quirks;

typedef struct {
    Span doctype;
    Quirks quirks;
    bool head_closed;
    const char *form;    /* the standard's form element pointer, as Element.name; or NULL */
    bool link_ends_next; /* the token after this one is </a> */
    Stack stack;
} Nesting;

void nesting_start_page(Nesting *nesting, Span source);

/* The contexts in which text must be shown to nesting_text(). */
#define NESTING_TEXT_MATTERS (IN_HEAD | IN_TABLE_FRAME | IN_FOREIGN)

/* The contexts in which a start tag does more than push its element, or nothing if it is void. */
unsigned nesting_conflicts(Tag tag);

/* Returns whether the tag opened an element of raw text, which the caller must read and pop. */
bool nesting_start_tag(Nesting *nesting, Tag tag, const TagToken *token);

void nesting_end_tag(Nesting *nesting, Tag tag, Span name);

void nesting_text(Nesting *nesting, Span text);

/* For start_tag.c and end_tag.c. */

static inline void nesting_close(Nesting *nesting, Element *element)
{
    stack_close(&nesting->stack, element, nesting->link_ends_next);
}

/* What the end tag of an element that is not special does. */
void nesting_close_inline(Nesting *nesting, Tag tag, Span name);

void nesting_leave_head(Nesting *nesting);
