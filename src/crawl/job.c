#include "crawl/job.h"

Job *job_new(Site *site, Span url)
{
    Job *job = g_new0(Job, 1);
    job->site = site;
    job->in_flight.data = job;
    job->url = g_string_new_len(url.data, (gssize)url.length);
    job_url_changed(job);
    return job;
}

void job_free(Job *job)
{
    g_strfreev(job->request.headers);
    g_free(job->request.form);
    g_string_free(job->url, TRUE);
    g_free(job);
}
