/* What a finished transfer means: for its host's pace, and whether its URL is tried again. */
#include "crawl/admit.h"
#include "crawl/content.h"
#include "crawl/dispatch.h"
#include "crawl/job.h"
#include "crawl/origins.h"
#include "crawl/queue.h"
#include "crawl/record.h"
#include "crawl/recrawl/revisit.h"
#include "crawl/rules.h"
#include "crawl/sessions.h"
#include "crawl/sitemaps.h"
#include "crawl/sites.h"
#include "crawl/websub/calls.h"
#include "crawl/websub/discovery.h"
#include "store/doubts.h"
#include "web/fields.h"

#define DEAD_HOST_REST HOURS(1)
#define OWN_FAULT_WAIT MILLISECONDS(250)

size_t crawl_body_limit(const Crawl *crawl, const Request *request, const Response *response)
{
    const Job *job = job_of(request);
    if (job->origin)
        return origins_body_limit(response);
    if (job->sitemap)
        return sitemaps_body_limit(response);
    if (response->status >= 400)
        return content_error_body_limit(response);
    if (job->probe || response->status / 100 != 2)
        return 0;
    const MimeType type = mime_of_response(response);
    const bool wanted = content_is_wanted(&type) || discovery_wants_body(crawl, &type);
    return wanted ? (size_t)crawl->settings->max_size : 0;
}

bool crawl_is_probe(const Request *request)
{
    return job_of(request)->probe;
}

UrlId crawl_url_id(const Request *request)
{
    return job_of(request)->id;
}

static void land(Crawl *crawl, Job *job)
{
    Site *site = job->site;
    g_queue_unlink(&crawl->jobs, &job->in_flight);
    site->in_flight--;
    site->unsent -= job->sent_at == 0;
    if (job->spends_budget) {
        site->pages_in_flight--;
        crawl->pages_in_flight--;
    }
    sites_wake(crawl, site);
}

/* Short of descriptors or ports, the crawl runs fewer transfers at once, and fails no page. True if
 * it took the job. */
static bool absorb_own_fault(Crawl *crawl, Job *job, const Response *response)
{
    if (!response->our_fault) {
        crawl->max_in_flight = MIN(crawl->max_in_flight + 1, crawl->settings->connections);
        return false;
    }
    crawl->max_in_flight = MAX(1, crawl->jobs.length * 3 / 4);
    Site *site = job->site;
    site->pace.rest_until = MAX(site->pace.rest_until, crawl->now + OWN_FAULT_WAIT);
    if (job->origin || job->subscription) {
        g_queue_push_head(&site->errands, job);
    } else {
        queue_retry(site, job->id, crawl->now);
        job_free(job);
    }
    return true;
}

/* The next URL is likely to lie in the same broken corner of the site, so before a host is taken
 * for dead, one from the far end of its queue is tried. */
static void try_elsewhere(Crawl *crawl, Site *site)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    urls_list_queued_last(crawl->urls, site->id, site->queue.held + 1, ids);
    for (guint i = ids->len; i-- > 0;)
        queue_prefer(crawl, site, g_array_index(ids, UrlId, i));
}

static void update_pace(Crawl *crawl, Site *site, const UrlRow *row, const Response *response,
                        const RetryPolicy *policy)
{
    const Usec delay = crawl->settings->delay;
    const Usec retry_after =
        response->status >= 300 ? fields_retry_after(response, crawl->now) : -1;
    if (retry_after > 0) {
        pace_pause(&site->pace, retry_after, crawl->now);
        sites_touch(crawl, site);
        crawl_commit_within(crawl, URGENT_COMMIT);
    }
    if (!policy) {
        pace_responded(&site->pace, delay, response->wait, crawl->now);
        if (site->state != SITE_RESTING)
            sites_set_reason(crawl, site, REASON_NONE);
        return;
    }
    pace_troubled(&site->pace, delay, retry_after >= 0 ? TROUBLE_PAUSES : policy->trouble,
                  retry_after, row->attempts == 0, crawl->now);
    sites_touch(crawl, site);
    if (site->pace.not_before > crawl->now)
        crawl_commit_within(crawl, URGENT_COMMIT);
    if (site->pace.ailing_count % 2 == 0 && site->pace.ailing_count > 0)
        try_elsewhere(crawl, site);
    if (pace_is_dead(&site->pace, crawl->now)) {
        pace_forgive(&site->pace);
        dispatch_set_aside(crawl, site, policy->host_reason, crawl->now + DEAD_HOST_REST);
    }
}

static void try_again(Crawl *crawl, const Job *job, const UrlRow *row, const UrlRow *after,
                      Usec wait)
{
    admit_update(crawl, job->site, row, after);
    queue_retry(job->site, job->id, crawl->now + wait);
}

/* Servers refuse HEAD in many ways, so only a GET can show that a link is broken. */
static bool head_was_refused(const Job *job, const Response *response)
{
    const int status = response->status;
    const bool garbled = response->failure == REASON_RESET ||
                         response->failure == REASON_PROTOCOL ||
                         response->failure == REASON_TIMEOUT;
    return job->request.head && status != 429 && status != 503 && (status >= 400 || garbled);
}

/* While it was in flight, a link made it a page of the crawl. */
static bool has_outgrown_its_probe(Crawl *crawl, const Job *job, const UrlRow *row)
{
    if (!job->probe)
        return false;
    const Verdict verdict = rules_judge(crawl, job->site, &job->request.url, row);
    return !verdict.refusal && !verdict.probe;
}

/* A connection that broke in mid-body may do better a second time. */
static bool was_broken_off(const Crawl *crawl, const Job *job, const Response *response)
{
    return response->failure == REASON_TRUNCATED && response->status < 400 &&
           response->body.length < crawl_body_limit(crawl, &job->request, response);
}

/* True if the URL goes back into its queue. */
static bool retries(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response)
{
    UrlRow after = *row;
    if (head_was_refused(job, response)) {
        after.flags |= URL_NO_HEAD;
        try_again(crawl, job, row, &after, 0);
        return true;
    }
    const RetryPolicy *policy = retry_policy(response->status, response->failure);
    update_pace(crawl, job->site, row, response, policy);
    /* Some servers meet any unknown path with an error, or never respond to it. */
    if (row->flags & URL_GUESSED)
        return false;
    const unsigned tries = policy ? policy->tries : 1U + was_broken_off(crawl, job, response);
    if (++after.attempts < tries) {
        try_again(crawl, job, row, &after, retry_wait(after.attempts));
        return true;
    }
    if (!has_outgrown_its_probe(crawl, job, row))
        return false;
    queue_retry(job->site, job->id, crawl->now);
    return true;
}

static void record(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response)
{
    const bool again = row->flags & URL_DUE;
    const bool host_ails = job->site->pace.ailing_count > 1;
    if (!response->status && again) {
        revisit_record_refusal(crawl, job, row, response->failure, host_ails);
    } else if (!response->status) {
        record_refusal(crawl, job, row, response->failure, host_ails);
    } else if (again) {
        revisit_record_response(crawl, job, row, response);
    } else {
        record_response(crawl, job, row, response, NULL);
        revisit_note_first_response(crawl, job, row);
    }
}

static void settle_url(Crawl *crawl, Job *taken, const Response *response)
{
    g_autoptr(Job) job = taken;
    /* The row is read again, since links may have brought it nearer while it was in flight. The
     * answer belongs to its URL, whatever session id the request had. */
    UrlRow row;
    if (!urls_get(crawl->urls, job->id, &row, job->in_session ? job->url : NULL))
        return;
    if (job->in_session)
        job_url_changed(job);
    if (retries(crawl, job, &row, response) || sessions_follow(crawl, job, &row, response))
        return;
    if (job->sitemap && response->status && !revisit_hold_sitemap(crawl, job, &row, response)) {
        sitemaps_settle(crawl, g_steal_pointer(&job), response);
        return;
    }
    queue_release(crawl, job->site, job->id);
    if (!response->status)
        doubts_write(crawl->db, job->id, response->doubt);
    if (!job->sitemap || !response->status)
        record(crawl, job, &row, response);
}

void crawl_finish(Crawl *crawl, Usec now, const Request *request, const Response *response)
{
    crawl->now = now;
    Job *job = job_of(request);
    land(crawl, job);
    dispatch_note_arrival(crawl, job, response->wait);
    crawl_commit_within(crawl, COMMIT_INTERVAL);
    if (absorb_own_fault(crawl, job, response))
        return;
    if (job->subscription) {
        calls_settle(crawl, job, response);
        return;
    }

    crawl->bytes += (int64_t)response->body.length;
    crawl->activity.run_bytes += (int64_t)response->body.length;
    cookie_jar_receive(crawl->setup.cookies, &request->url, response, now);
    if (job->origin)
        origins_settle(crawl, job, response);
    else
        settle_url(crawl, job, response);
}
