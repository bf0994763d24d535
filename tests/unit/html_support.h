/* What the HTML tests and the fuzzer share. */
#pragma once

#include "web/html/html.h"

/* Reads a copy of `body` that is followed by just the promised padding, full of markup, and returns
 * all that was found as text, one fact a line. `skimmed` may be NULL. */
char *html_describe(HtmlReader *reader, Span body, const HtmlOptions *options, bool *skimmed);

/* Aborts, showing the page, unless both parsers find the same. Returns whether it was skimmed. */
bool html_assert_parsers_agree(HtmlReader *reader, Span body, HtmlOptions options);
