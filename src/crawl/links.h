/* Resolves, admits and stores the links of one answer. This runs for every link of the crawl. */
#pragma once

#include "crawl/admit.h"
#include "crawl/traps.h"

typedef struct {
    const Job *job;
    const UrlRow *row;
    const Response *response;
    const HtmlPage *page; /* NULL if the body is not one */
    bool nofollow;        /* the whole answer says so */
} LinkSource;

/* The links of the headers, then those of the page. REASON_TRUNCATED if some are left out. */
Reason links_record(Crawl *crawl, const LinkSource *source);

/* Records Location as a link. Returns its URL's id, or 0 if it names none. */
UrlId links_record_redirect(Crawl *crawl, const Job *job, const UrlRow *row,
                            const Response *response);
