/* The resources that a page names in less plain ways than src, srcset and <link href>, which the
 * HTML parser reports itself: in CSS, for lazy loading, for social cards, and in SVG. */
#pragma once

#include "web/html/document.h"
#include "web/resources/list.h"

void page_find_resources(const Document *document, ResourceList *list);

/* The files of `origin` that the page's inline scripts name: see script.h. */
void page_find_script_resources(const Document *document, Span origin, ResourceList *list);
