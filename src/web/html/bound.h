/* Runs gumbo inside a bound on memory and CPU time. Small pages can make gumbo fail an assertion,
 * overflow the stack or take quadratic time and memory; each must cost that page only. */
#pragma once

#include "base/clock.h"
#include "base/span.h"
#include "web/html/arena.h"

#include <gumbo.h>

/* The time for a page of that many bytes, however often it is parsed. */
Usec bound_time_for(size_t page_length);

/* NULL if gumbo broke the bound. What it takes comes off `time_left`. The tree lies in `arena`,
 * which this opens, and points into `utf8`. Borrows SIGVTALRM, SIGSEGV and the virtual interval
 * timer while it runs. */
const GumboOutput *bound_parse(Arena *arena, Span utf8, Usec *time_left);
