/* A page's content as a series of pieces. A piece is a block at the top level of the Markdown: a
 * paragraph, a heading, or a whole list, quotation, table or code block. Any of them can be left
 * out, and the others joined by blank lines. */
#pragma once

#include "base/span.h"

typedef struct {
    size_t text_length; /* 0 for an image */
    size_t markdown_length;
    bool is_heading;
} Piece;

typedef struct {
    GArray *list;      /* of Piece */
    GString *text;     /* of one piece after another, with nothing between */
    GString *markdown; /* likewise */
} Pieces;

Pieces pieces_new(void);
void pieces_clear(Pieces *pieces);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pieces, pieces_clear)

/* Starts an empty one. */
void pieces_add(Pieces *pieces, bool is_heading);

/* To the last one. */
void pieces_append_text(Pieces *pieces, Span text);
void pieces_append_markdown(Pieces *pieces, Span markdown);
