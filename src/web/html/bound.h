/* Runs gumbo inside a bound on memory and CPU time. Small pages can make gumbo fail an assertion,
 * overflow the stack or take quadratic time and memory; each must cost that page only. */
#pragma once

#include "base/span.h"
#include "web/html/arena.h"

#include <gumbo.h>

/* NULL if gumbo broke the bound. The tree lies in `arena`, which this opens, and points into
 * `utf8`. Borrows SIGVTALRM, SIGSEGV and the virtual interval timer while it runs. */
const GumboOutput *bound_parse(Arena *arena, Span utf8);
