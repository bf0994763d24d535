/* A page's main content, as far as the page alone can tell. template.h goes on from there.
 *
 *     layout.c      cuts the page into blocks
 *     model.c       gives each a chance of being content, from features.c and context.c
 *     choice.c      keeps the likely ones, and the headings and code that go with them
 *     kept_nodes.c  marks their nodes, which web/markdown then writes */
#pragma once

#include "web/html/html.h"
#include "web/markdown/markdown.h"

/* A page with more blocks is not shown to the model, and keeps all but its navigation. */
#define CONTENT_MAX_JUDGED_BLOCKS 100000
#define CONTENT_MAX_LANGUAGE 35

/* The page must have its document. Appends to `pieces`, and to `margin` as margin.h says. */
MarkdownResult main_content(const HtmlPage *page, const Url *base, Pieces *pieces, GString *margin);

/* The language that the page states, such as "en-GB": by its html element, or else by the value of
 * its Content-Language field. Absent if neither holds one language tag. */
Span main_content_language(const Document *document, Span content_language);
