/* Runs gumbo inside a bound on memory and CPU time. Small pages can make it fail an assertion,
 * overflow the stack or take quadratic time and memory. Each of these ENDS THE PROCESS, so the
 * crawler calls this only in a child: see run/parser. */
#pragma once

#include "base/clock.h"
#include "base/span.h"
#include "web/html/arena.h"

#include <gumbo.h>

/* The time for a page of that many bytes, however often it is parsed. */
Usec bound_time_for(size_t page_length);

/* What it takes comes off `time_left`. The tree lies in `arena`, which this opens, and points into
 * `utf8`. The time is kept by the virtual interval timer, whose SIGVTALRM must not be caught. */
const GumboOutput *bound_parse(Arena *arena, Span utf8, Usec *time_left);
