/* Records the final outcome of a queued URL. */
#pragma once

#include "crawl/pipeline/state.h"
#include "store/urls.h"

/* A response of any status, with its links. `content` is NULL unless it has been read already. */
void record_response(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response,
                     const Content *content);

/* Those of all X-Robots-Tag fields. */
Directives record_header_directives(const Response *response);

/* No response, or no request. `parked`: a resume is to try it again. */
void record_refusal(Crawl *crawl, const Job *job, const UrlRow *row, Reason reason, bool parked);
