/* What happens when memory runs out. */
#pragma once

/* From now on it ends the program with a message and status 1, in the libraries too: they would
 * go on, and give half a result or blame a site. As after a kill, the last commit stands. */
void memory_make_shortage_fatal(void);
