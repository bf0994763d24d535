#include "crawl/parts/job.h"

Job *job_new(const JobKind *kind, Host *host, Span url)
{
    Job *job = g_malloc0(kind->size);
    job->kind = kind;
    job->host = host;
    job->in_flight.data = job;
    job->url = g_string_new(NULL);
    job_set_url(job, url);
    return job;
}

void job_free(Job *job)
{
    g_strfreev(job->request.headers);
    g_free(job->request.form);
    g_strfreev(job->own_headers);
    g_free(job->sent_url);
    g_string_free(job->url, TRUE);
    g_free(job);
}

void job_set_url(Job *job, Span url)
{
    g_string_append_len(g_string_truncate(job->url, 0), url.data, (gssize)url.length);
    job_url_changed(job);
}

void job_hide_route(Job *job)
{
    const Url *url = &job->request.url;
    const size_t length = url->origin.length + url_target(url).length;
    if (length == url->text.length)
        return;
    job->sent_url = g_strndup(url->text.data, length);
    job->request.url = url_view(span_of(job->sent_url));
}

void job_show_route(Job *job)
{
    if (!job->sent_url)
        return;
    job_url_changed(job);
    g_clear_pointer(&job->sent_url, g_free);
}
