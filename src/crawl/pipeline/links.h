/* Resolves, admits and stores the links of one response. This runs for every link of the crawl. */
#pragma once

#include "crawl/pipeline/admit.h"
#include "crawl/traps/traps.h"
#include "web/resources/list.h"

/* The buffers that pages share. */
LinkRecorder *link_recorder_new(void);
void link_recorder_free(LinkRecorder *recorder);

typedef struct {
    const Job *job;
    const UrlRow *row;
    const Response *response;
    const HtmlPage *page;          /* NULL if the body is not one */
    bool nofollow;                 /* the whole response says so */
    const ResourceList *resources; /* of a stylesheet or a manifest; otherwise NULL */
} LinkSource;

/* The links of the headers, unless it is a probe, then those of the body. REASON_TRUNCATED if some
 * are left out. */
Reason links_record(Crawl *crawl, const LinkSource *source);

/* Resolves Location, or the navigation of a script, into `buffer`. False if it names no URL. */
bool links_find_redirect_target(const Crawl *crawl, const Url *source, const Response *response,
                                GString *buffer, Url *target);

/* Records that target as a link. Returns its id, or 0 if there is none. */
UrlId links_record_redirect(Crawl *crawl, const Job *job, const UrlRow *row,
                            const Response *response);
