/* gumbo replaces control characters and noncharacters with U+FFFD, where browsers keep them. They
 * pass through it in disguise: a private-use character and their number.
 *
 * It also drops a NUL at the start of an attribute's name, and so takes "\0href" for "href". A
 * disguise that stands for nothing, put between a NUL and a letter, keeps such names apart. */
#pragma once

#include "base/span.h"

/* Returns `utf8`, which is valid, or if it has such characters a disguised copy in `copy`. */
Span escaping_apply(Span utf8, GString *copy);

/* Restores them, in place, in a string of gumbo's tree. */
Span escaping_undo(char *text);
