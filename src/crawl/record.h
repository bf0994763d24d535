/* Records the final outcome of a queued URL. */
#pragma once

#include "crawl/core.h"

/* An HTTP answer of any status, with its links. */
void record_response(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response);

/* No answer, or no request. `parked`: a resume is to try it again. */
void record_refusal(Crawl *crawl, const Job *job, const UrlRow *row, Reason reason, bool parked);
