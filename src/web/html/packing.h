/* Turns an HtmlPage into one string of bytes and back, so that a forked child can hand its reading
 * to the crawler. It is no file format: both ends must be the same running program. */
#pragma once

#include "web/html/html.h"

/* Appends the page, with all that it points to. */
void html_pack(const HtmlPage *page, GString *packed);

/* Works in place, once. The page is valid until `packed` next changes. */
const HtmlPage *html_unpack(GString *packed);
