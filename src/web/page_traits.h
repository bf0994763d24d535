/* What makes a page show a crawler less than it shows a visitor. */
#pragma once

#include "web/html/html.h"

/* Whether it has a script and hardly any links, as every shell has. This needs no text. */
bool page_may_be_shell(const HtmlPage *page, Span body);

/* Whether such a page is empty until its scripts have run. It must have been read with its text. */
bool page_is_shell(const HtmlPage *page, Span body);

/* The same for a page whose scripts have run: it is still blank, or says that it is loading. */
bool page_is_placeholder(const HtmlPage *page, Span body);

/* Whether it has links, and asks that none be followed. `nofollow` is the directive for the whole
 * page, from a meta element or a header. */
bool page_forbids_its_links(const HtmlPage *page, bool nofollow);

/* Whether it is little more than a meta refresh. */
bool page_forwards(const HtmlPage *page);
