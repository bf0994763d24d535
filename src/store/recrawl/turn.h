/* A Turn says what a page with a good copy gives now: a 404, a redirect, or another page. Its
 * signature leaves out what differs from request to request, so all the pages that one outage hides
 * have the same. */
#pragma once

#include "store/recrawl/outages.h"
#include "store/responses.h"
#include "web/html/html.h"
#include "web/url.h"

/* Each leaves Turn.was to the caller. */

/* A 404 or a 410. */
Turn turn_to_gone(int status);

Turn turn_to_redirect(int status, const Url *target);

/* `page` has been read with its text. */
Turn turn_to_page(const Url *url, const HtmlPage *page);

/* For a page whose text is not at hand. */
Turn turn_to_stored_page(Span title, uint64_t text_digest);

/* For a 2xx that is no page, such as a notice in plain text. */
Turn turn_to_file(const char *content_type, int64_t size);

static inline bool turn_is_permanent(int status)
{
    return status == 301 || status == 308;
}

static inline bool turn_loses_links(const StoredOutline *copy, const StoredOutline *now)
{
    return 2 * now->links < copy->links;
}

/* Whether a page is no mere edit of the copy: it has another title, half the links, or a very
 * different size. */
bool turn_is_drastic(const StoredOutline *copy, const StoredOutline *now);

/* How a page that an outage hides is shown beside its kept copy. */
Failing turn_as_failing(const Turn *turn, int status, Usec now);
