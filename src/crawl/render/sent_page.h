/* What a page said as the server sent it, kept to tell what its scripts changed. */
#pragma once

#include "web/exchange.h"
#include "web/html/html.h"

typedef struct SentPage SentPage;

/* `url` is borrowed. `page` must have been read with its text, and for `has_resources` with
 * its document. */
SentPage *sent_page_new(const Url *url, const HtmlPage *page, bool has_resources);
void sent_page_free(SentPage *sent);

/* Whether `rendered`, read with its text, has a link to another page, or a tenth more text, or
 * another title, canonical or robots directive. */
bool sent_page_lacks(const SentPage *sent, const HtmlPage *rendered);

/* Fills in the script links and sent values, which are valid until `sent` is freed. */
void sent_page_compare(SentPage *sent, const Response *response, const HtmlPage *rendered,
                       RenderFacts *facts);
