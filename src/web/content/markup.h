/* What an element's tag and attributes say about its text, with no statistics. */
#pragma once

#include "web/html/document.h"

/* An element hands these down to all that it holds. */
typedef enum {
    IN_MAIN = 1 << 0,
    IN_ARTICLE = 1 << 1,
    IN_NAV = 1 << 2,
    IN_HEADER = 1 << 3,
    IN_FOOTER = 1 << 4,
    IN_ASIDE = 1 << 5,
    IN_FORM = 1 << 6,
    IN_DIALOG = 1 << 7,
    IN_NOSCRIPT = 1 << 8,
    IN_FOLDED = 1 << 9,  /* hidden, but named, so that a script can show it, as in a tab */
    IN_HIDDEN = 1 << 10, /* hidden with no such name */
    IN_FIGURE = 1 << 11,
    IN_QUOTE = 1 << 12,
    IN_LIST = 1 << 13,
    IN_DEFINITIONS = 1 << 14,
    IN_TABLE = 1 << 15,
    IN_CODE_BLOCK = 1 << 16,
    IN_PARAGRAPH = 1 << 17,
    IN_H1 = 1 << 18,
    IN_H2 = 1 << 19,
    IN_LOWER_HEADING = 1 << 20,
    IN_CONTROL = 1 << 21,
    IN_LINK = 1 << 22,
    IN_FRAGMENT_LINK = 1 << 23,
    IN_STRONG = 1 << 24,
    IN_DETAILS = 1 << 25,
    IN_NOTE = 1 << 26,
} Surrounding;

/* The model is told of so many, from the first. */
#define SURROUNDING_COUNT 26
#define IN_HEADING (IN_H1 | IN_H2 | IN_LOWER_HEADING)

typedef struct {
    unsigned surroundings;
    bool is_left_out; /* it is never content: a script, a drop-down list, a line's number */
    Span classes;
} Markup;

Markup markup_of(const Node *element);

/* Whether it starts and ends a paragraph. */
static inline bool markup_is_block(const Node *element)
{
    return tag_is(element->tag, IS_BLOCK) && element->tag != TAG_BR;
}

static inline bool markup_is_code_block(const Node *element)
{
    return element->tag == TAG_PRE || element->tag == TAG_LISTING || element->tag == TAG_XMP ||
           element->tag == TAG_PLAINTEXT;
}

/* Whether a table holds data, and does not just lay out the page. */
bool markup_is_data_table(const Node *table);

/* Removes the first of the names in `*rest`, as in a class attribute. Empty after the last. */
Span markup_next_name(Span *rest);
