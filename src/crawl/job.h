/* Making and freeing Jobs. */
#pragma once

#include "crawl/core.h"

Job *job_new(Site *site, Span url);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* To call once `job->url` has been changed. */
static inline void job_url_changed(Job *job)
{
    job->request.url = url_view(span_of_string(job->url));
}

/* The core hands out Requests only as the first member of a Job of its own. */
static inline Job *job_of(const Request *request)
{
    return (Job *)request;
}
