/* The stretch of a text that best shows why it matched. */
#pragma once

#include "web/text/term.h"

#define SNIPPET_MAX_TERMS 32

/* Byte offsets, at the bounds of characters. */
typedef struct {
    size_t start;
    size_t end;
} TextRange;

typedef struct {
    char *text;         /* valid UTF-8, with an ellipsis where it was cut */
    GArray *highlights; /* of TextRange: ascending, and apart */
} Snippet;

/* All of `text`. `terms` holds at most SNIPPET_MAX_TERMS of Term, none of them empty. */
Snippet snippet_whole(Span text, const GPtrArray *terms);

/* A line or two of `text`: the first that holds as many of the terms as any does. */
Snippet snippet_best(Span text, const GPtrArray *terms);

void snippet_clear(Snippet *snippet);
