/* The text that a browser would show, had the page no styles: not that of scripts, the title or a
 * textarea. White space is collapsed, and blocks such as p, li and br separate words. */
#pragma once

#include "web/html/document.h"

/* Overwrites `text` with that of `node` and all that it holds. `prose`, unless it is NULL, gets the
 * part that is outside links, navigation, headers, footers and asides, with a newline between
 * blocks and wherever something was left out. */
void visible_text(const Node *node, GString *text, GString *prose);

/* The same text for people to read: a line for each block, a tab between the cells of a row, and
 * the white space of a pre element as it is. */
void visible_text_in_lines(const Node *node, GString *text);

typedef struct {
    int64_t words; /* as white space separates them */
    int64_t bytes;
} TextSize;

/* The size of what visible_text() gives, at a fraction of the cost of making it. */
TextSize visible_text_size(const Node *node);
