/* Reading the body of a 2xx answer. Content types are rows of one table. */
#pragma once

#include "crawl/traps.h"
#include "web/mime.h"

typedef struct {
    Span body;            /* decoded; absent if it was not read */
    const HtmlPage *page; /* NULL if it is not a page */
    Reason cut;
} Content;

/* Whether a body of this type is worth downloading. */
bool content_is_wanted(const MimeType *type);

/* The result is valid until the next call. */
Content content_read(Crawl *crawl, const Response *response, const MimeType *type, bool wants_text);
