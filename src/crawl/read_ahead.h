/* Parses a page before crawl_finish(), while nothing has changed yet, so that the caller can hold
 * the response back if its page needs another process. crawl_finish() takes the reading from
 * Response.page. Without one it parses the page itself, but never with gumbo. */
#pragma once

#include "crawl/crawl.h"
#include "web/html/html.h"

/* False if the page needs gumbo or would take long. Otherwise, if the response has a page, it sets
 * `response->page`, and crawl_finish() must be the next call. */
bool crawl_read_ahead(Crawl *crawl, const Request *request, Response *response);

/* For a response that crawl_read_ahead() has refused. Valid until the next call into the crawl. */
HtmlTask crawl_reading_task(Crawl *crawl, const Response *response);
