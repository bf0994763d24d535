/* The kinds of request for a URL that has a row: whether it is tried again, and who records it. */
#pragma once

#include "crawl/pipeline/state.h"

extern const JobKind page_kind;
extern const JobKind probe_kind;    /* for --check */
extern const JobKind download_kind; /* a probe by GET: see Verdict.download */
extern const JobKind sitemap_kind;

/* The limit of the job's kind, of whatever kind it is; or more, for a stylesheet that is read. */
size_t url_request_body_limit(const Crawl *crawl, const Job *job, const Response *response);

/* Makes a probe a download if the rules want its body. */
void url_request_choose_method(Crawl *crawl, Job *job);

/* Records the page of a job that Extension.defers_page has taken. */
void url_request_record_deferred(Crawl *crawl, const Job *job, const Response *response);
