/* What happens when memory runs out. */
#pragma once

/* From now on, running out of memory ends the program with a message and status 1. That includes
 * the libraries, which would otherwise go on and give half a result, or report a site as failing.
 * As after a kill, the last commit stands. */
void memory_make_shortage_fatal(void);
