/* Parses a page with gumbo, the parser of record, and copies its tree into one of ours. */
#pragma once

#include "base/clock.h"
#include "web/html/arena.h"
#include "web/html/builder.h"

/* `utf8` is valid, and `builder` has just been started. Returns whether the page is in quirks mode.
 * May end the process: see bound.h. */
bool gumbo_tree_build(Arena *arena, Span utf8, Usec *time_left, Builder *builder);
