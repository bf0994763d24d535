/* Formatting elements, such as a, b and font, outlive the tags that close them by accident. In
 * <p><b>one<p>two, the second p closes the b, and "two" gets a new one.
 *
 * The standard keeps a "list of active formatting elements" for that. Here the list is implied, so
 * that well nested markup pays nothing for it: it is the formatting elements on the stack that are
 * not `unlisted`, followed by the stack's pending ones. */
#pragma once

#include "web/html/nesting.h"

/* Opens a copy of each pending element: "reconstruct the active formatting elements". */
void formatting_reopen(Nesting *nesting);

/* For an element that was just opened. Of those with the same tag and attributes, only the last
 * three stay listed: the "Noah's Ark clause". */
void formatting_limit_twins(Stack *stack);

/* What an end tag does: the "adoption agency algorithm". False if no such element is listed. */
bool formatting_close(Nesting *nesting, Tag tag);

/* What the start tag of an a element does to an earlier one. */
void formatting_close_link(Nesting *nesting);
