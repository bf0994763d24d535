/* Reads a page with gumbo, the parser of record. */
#pragma once

#include "base/clock.h"
#include "web/html/arena.h"
#include "web/html/extractor.h"

/* Feeds the tree of `utf8`, which is valid, to the extractor. False, with nothing fed, if gumbo
 * broke its bound (see bound.h). */
bool tree_read(Arena *arena, Span utf8, Usec *time_left, Extractor *extractor);
