/* A request, from when it is planned until its response has been handled. */
#pragma once

#include "crawl/setup.h"
#include "store/schema.h"
#include "web/exchange.h"

typedef struct Host Host;
typedef struct Job Job;

/* What a request is for. A page, a probe and a sitemap have a row in the url table, and wait in
 * the frontier. An auxiliary request, such as one for robots.txt, has no row: it waits in
 * Host.auxiliary, and goes before the host's URLs at the same pace. */
typedef struct {
    size_t size;      /* of a struct that begins with its Job and holds what else this kind needs */
    bool is_probe;    /* only the status is wanted */
    bool is_download; /* a probe whose body is wanted after all: a requisite of a page */
    bool is_anonymous;    /* no cookie or secret is sent, and no cookie is kept */
    bool acts_as_browser; /* the cookies that pages set are sent without a gate's demand */

    /* How many bytes of the body are wanted, given the headers. */
    size_t (*body_limit)(const Crawl *crawl, const Response *response);

    /* This function and the next two take ownership of the job. */
    void (*handle_response)(Crawl *crawl, Job *job, const Response *response);

    /* An auxiliary request cannot be sent, for that reason. */
    void (*give_up)(Crawl *crawl, Job *job, Reason reason);

    /* Drops an auxiliary request that will be made again when it is needed. NULL if it would not.
     */
    void (*cancel)(Job *job);
} JobKind;

struct Job {
    Request request; /* first, so that a Request of ours is its Job */
    const JobKind *kind;
    GString *url;
    Host *host; /* that the request goes to */
    GList in_flight;
    Usec started_at;
    Usec sent_at; /* 0 until it has left */

    /* For a URL with a row. */
    UrlId id;
    bool in_session;    /* see pipeline/sessions.h */
    bool is_on_disk;    /* it is read from the crawl's folder, so no host is troubled */
    bool spends_budget; /* it would add one to the pages fetched */
    char *sent_url;     /* the URL without its route, while that is in flight; or NULL */

    /* For an auxiliary request only. It follows its redirects itself, and `hops` counts them. */
    unsigned hops;
    char **own_headers; /* lines that are sent beside the crawl's, ending in NULL; or NULL */
    Host *waiter;       /* the host that cannot go on without it, or NULL */
};

/* The rest of the kind's struct is zeroed. */
Job *job_new(const JobKind *kind, Host *host, Span url);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

void job_set_url(Job *job, Span url);

/* Takes the route off `job->request.url`, and puts it back. */
void job_hide_route(Job *job);
void job_show_route(Job *job);

/* Call once `job->url` has been written to directly. */
static inline void job_url_changed(Job *job)
{
    job->request.url = url_view(span_of_string(job->url));
}

static inline Job *job_of(const Request *request)
{
    return (Job *)request;
}
