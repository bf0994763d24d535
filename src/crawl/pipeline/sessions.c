#include "crawl/pipeline/sessions.h"

#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/rules.h"
#include "web/fields.h"
#include "web/unsafe.h"

/* Where a response redirects. */
typedef struct {
    Url spelled; /* as Location has it */
    Url target;  /* normalized */
    UrlRow row;
    bool leads_back; /* to another page, which has itself been redirected */
} Redirect;

static bool was_turned_away(const UrlRow *row)
{
    return row->state == STATE_FETCHED && row->status / 100 == 3 &&
           !(row->flags & (URL_REVISITED | URL_DUE));
}

static bool read_redirect(Crawl *crawl, const Job *job, const Response *response, GString *buffer,
                          Redirect *redirect)
{
    const Url *url = &job->request.url;
    if (!response_redirects(response) ||
        !fields_location(response, url, buffer, &redirect->spelled))
        return false;
    redirect->target =
        admit_normalize(crawl, &(Referrer){.url = url, .response = response}, &redirect->spelled);
    redirect->leads_back = !span_equal(redirect->target.text, url->text) &&
                           admit_find(crawl, &redirect->target, &redirect->row) &&
                           was_turned_away(&redirect->row);
    return true;
}

/* Keeps Location as it was spelled, session id included, for the URL's next request. False if
 * normalizing dropped nothing from it, or if it is too long or names an action such as logout. */
static bool remember_spelling(Crawl *crawl, UrlId id, const Redirect *redirect)
{
    const Url *spelled = &redirect->spelled;
    if (span_equal(spelled->text, redirect->target.text) || spelled->text.length > MAX_URL_LENGTH ||
        (crawl->has_secrets && unsafe_hazards(spelled) & HAZARD_ACTION))
        return false;
    g_hash_table_insert(crawl->session_urls, GUINT_TO_POINTER(id), span_dup(spelled->text));
    return true;
}

/* `redirect` may be NULL. */
static bool tries_cookies(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response,
                          const Redirect *redirect)
{
    const bool is_start = row->depth == 0;
    const GateVisit visit = {
        .id = job->id,
        .url = &job->request.url,
        .response = response,
        .target = redirect ? &redirect->target : NULL,
        .is_start = is_start,
        .is_login =
            is_start && (redirect || crawl->has_secrets) && crawl_is_users_host(crawl, job->host),
        .is_in_chain = row->hops > 0 || (redirect && redirect->leads_back),
        .came_back = row->flags & URL_REVISITED,
        .now = crawl->now,
    };
    return cookie_gates_ask_again(crawl->gates, &visit);
}

/* True if the job's own URL is to be asked for again with an id. If /doc led to /gate, and this is
 * /gate leading to /doc;jsessionid=1, /doc is queued again instead. */
static bool tries_session_id(Crawl *crawl, const Job *job, const Redirect *redirect)
{
    if (redirect->leads_back && remember_spelling(crawl, redirect->row.id, redirect))
        admit_requeue(crawl, redirect->row.id, URL_REVISITED);
    return !job->in_session && span_equal(redirect->target.text, job->request.url.text) &&
           remember_spelling(crawl, job->id, redirect);
}

bool sessions_follow(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Redirect redirect;
    const bool redirects = read_redirect(crawl, job, response, buffer, &redirect);
    /* A cookie is tried first, since the site may then do without the id. */
    const bool again = (!job->in_session &&
                        tries_cookies(crawl, job, row, response, redirects ? &redirect : NULL)) ||
                       (redirects && tries_session_id(crawl, job, &redirect));
    if (again)
        frontier_retry(&job->host->queue, job->id, crawl->now);
    return again;
}

bool sessions_apply(Crawl *crawl, Job *job)
{
    const char *spelling = g_hash_table_lookup(crawl->session_urls, GUINT_TO_POINTER(job->id));
    if (!spelling)
        return false;
    job_set_url(job, span_of(spelling));
    job->in_session = true;
    return true;
}

void sessions_forget(Crawl *crawl, UrlId id)
{
    g_hash_table_remove(crawl->session_urls, GUINT_TO_POINTER(id));
}
