/* Resolves, admits and stores the links of one response. This runs for every link of the crawl. */
#pragma once

#include "crawl/pipeline/admit.h"
#include "crawl/traps/traps.h"

/* The buffers that pages share. */
LinkRecorder *link_recorder_new(void);
void link_recorder_free(LinkRecorder *recorder);

typedef struct {
    const Job *job;
    const UrlRow *row;
    const Response *response;
    const HtmlPage *page; /* NULL if the body is not one */
    bool nofollow;        /* the whole response says so */
} LinkSource;

/* The links of the headers, then those of the page. REASON_TRUNCATED if some are left out. */
Reason links_record(Crawl *crawl, const LinkSource *source);

/* Records Location as a link. Returns its URL's id, or 0 if it names none. */
UrlId links_record_redirect(Crawl *crawl, const Job *job, const UrlRow *row,
                            const Response *response);
