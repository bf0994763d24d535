/* Collects the words of one paragraph, heading or cell, and writes them as CommonMark. Whatever the
 * words are, a renderer gives them back as text. */
#pragma once

#include "base/span.h"

enum {
    STYLE_EMPHASIS = 1 << 0,
    STYLE_STRONG = 1 << 1,
    STYLE_CODE = 1 << 2,
};

typedef struct {
    unsigned flags;
    const char *link; /* an escaped destination, or NULL. Equal pointers mean the same link. */
} Style;

typedef enum {
    PLACE_PARAGRAPH,
    PLACE_HEADING,
    PLACE_CELL,
} ParagraphPlace;

typedef struct Paragraph Paragraph;

Paragraph *paragraph_new(void);
void paragraph_free(Paragraph *paragraph);

/* White space is collapsed. Strings of `style`, and `source` below, must last until it is taken. */
void paragraph_add_text(Paragraph *paragraph, Span text, Style style);
void paragraph_add_image(Paragraph *paragraph, Span description, const char *source, Style style);

/* Only for PLACE_PARAGRAPH. */
void paragraph_add_line_break(Paragraph *paragraph);
bool paragraph_ends_in_line_break(const Paragraph *paragraph);

/* Appends it to both strings, and empties it. */
void paragraph_take(Paragraph *paragraph, ParagraphPlace place, GString *markdown, GString *text);
