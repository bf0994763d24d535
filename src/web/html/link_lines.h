/* On which line a file names a URL. This is for telling a person where to look, after a crawl. */
#pragma once

#include "web/html/html.h"
#include "web/url_params.h"

typedef struct LinkLines LinkLines;

/* `page` was read from `source` with its document and lines, or is NULL if that is no HTML. All
 * three are borrowed. `rules` are the crawl's, since its URLs lack the parameters that it dropped.
 */
LinkLines *link_lines_new(Span source, const HtmlPage *page, const Url *url, ParamRules rules);
void link_lines_free(LinkLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkLines, link_lines_free)

/* `target` is a URL, with or without a fragment, or an attribute's value as written. Of several
 * links to it, the first whose text `hint` quotes is chosen, or else the first. 0 if none is found.
 */
uint32_t link_lines_find(const LinkLines *lines, const char *target, const char *hint);
