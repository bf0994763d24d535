/* The stretch of a text that best shows why it matched. */
#pragma once

#include "base/span.h"

/* Byte offsets, at the bounds of characters. */
typedef struct {
    size_t start;
    size_t end;
} TextRange;

typedef struct {
    char *text;         /* valid UTF-8, with an ellipsis where it was cut */
    GArray *highlights; /* of TextRange: ascending, and apart */
} Snippet;

void snippet_clear(Snippet *snippet);
