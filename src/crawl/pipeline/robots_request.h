/* Obeys robots.txt, and fetches it when the cache lacks it. The request is an auxiliary one that
 * waits at the host it goes to, so it is paced even when a redirect takes it to another host. */
#pragma once

#include "crawl/pipeline/addresses.h"

/* Whether robots.txt lets the job's URL be fetched. */
Clearance robots_request_clear(Crawl *crawl, const Job *job, const UrlRow *row);
