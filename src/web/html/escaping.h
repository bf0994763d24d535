/* Works around two faults of gumbo, by escaping its input and unescaping its output.
 *
 * gumbo replaces control characters and noncharacters with U+FFFD, where browsers keep them. So
 * each is written as a private-use character and its number: U+0001 becomes U+10FFFD "000001".
 *
 * It also drops a NUL at the start of an attribute's name, and so takes "\0href" for "href". An
 * escape that stands for nothing, put between a NUL and a letter, keeps such names apart. */
#pragma once

#include "base/span.h"

/* Returns `utf8`, which is valid, or if it has such characters an escaped copy in `copy`. */
Span escaping_apply(Span utf8, GString *copy);

/* Unescapes, in place, a string of gumbo's tree. */
Span escaping_undo(char *text);
