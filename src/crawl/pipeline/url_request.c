#include "crawl/pipeline/url_request.h"

#include "crawl/pipeline/admit.h"
#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/pacing.h"
#include "crawl/pipeline/record.h"
#include "crawl/pipeline/requisites.h"
#include "crawl/pipeline/rules.h"
#include "crawl/pipeline/sessions.h"
#include "crawl/pipeline/sitemaps.h"
#include "store/doubts.h"
#include "web/sitemap.h"

static size_t probe_body_limit(G_GNUC_UNUSED const Crawl *crawl, const Response *response)
{
    return response->status >= 400 ? parser_error_body_limit(response) : 0;
}

static size_t download_body_limit(const Crawl *crawl, const Response *response)
{
    return response->status / 100 == 2 ? (size_t)crawl->settings->max_size
                                       : probe_body_limit(crawl, response);
}

static size_t page_body_limit(const Crawl *crawl, const Response *response)
{
    if (response->status / 100 != 2)
        return probe_body_limit(crawl, response);
    const MimeType type = mime_of_response(response);
    const bool is_wanted = parser_reads_type(&type) || extensions_read_type(crawl, &type);
    return is_wanted ? (size_t)crawl->settings->max_size : 0;
}

static size_t sitemap_body_limit(G_GNUC_UNUSED const Crawl *crawl, const Response *response)
{
    return response->status / 100 == 2 ? SITEMAP_MAX_SIZE : 0;
}

size_t url_request_body_limit(const Crawl *crawl, const Job *job, const Response *response)
{
    if (job->kind == &page_kind && requisites_are_named_by(crawl, &job->request.url, response))
        return (size_t)crawl->settings->max_size;
    return job->kind->body_limit(crawl, response);
}

void url_request_choose_method(Crawl *crawl, Job *job)
{
    UrlRow row;
    if (job->kind != &probe_kind || !urls_get(crawl->urls, job->id, &row, NULL) ||
        !rules_judge(crawl, job->host, &job->request.url, &row).download)
        return;
    job->kind = &download_kind;
    job->request.head = false;
}

static void try_again(Crawl *crawl, const Job *job, const UrlRow *row, const UrlRow *after,
                      Usec wait)
{
    admit_update(crawl, job->host, row, after);
    frontier_retry(&job->host->queue, job->id, crawl->now + wait);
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

/* A stylesheet need not have a telling name: /load.php?modules=site is one. */
static bool head_shows_stylesheet(const Crawl *crawl, const Job *job, const UrlRow *row,
                                  const Response *response)
{
    return job->request.head && row->flags & URL_REQUISITE &&
           requisites_are_named_by(crawl, &job->request.url, response);
}

/* While a probe of /logo.svg was in flight, an <a> link may have made it a page of the crawl, or
 * an <img> a requisite. */
static bool needs_more_now(Crawl *crawl, const Job *job, const UrlRow *row)
{
    if (!job->kind->is_probe)
        return false;
    const Verdict verdict = rules_judge(crawl, job->host, &job->request.url, row);
    return !verdict.refusal && (!verdict.probe || (verdict.download && !job->kind->is_download));
}

/* A connection that broke in mid-body may do better a second time. */
static bool was_broken_off(const Crawl *crawl, const Job *job, const Response *response)
{
    return response->failure == REASON_TRUNCATED && response->status < 400 &&
           response->body.length < url_request_body_limit(crawl, job, response);
}

/* True if the URL goes back into its queue. */
static bool retries(Crawl *crawl, const Job *job, const UrlRow *row, const Response *response)
{
    UrlRow after = *row;
    if (head_was_refused(job, response) || head_shows_stylesheet(crawl, job, row, response)) {
        after.flags |= URL_NO_HEAD;
        try_again(crawl, job, row, &after, 0);
        return true;
    }
    const RetryPolicy *policy = retry_policy(response->status, response->failure);
    if (!job->is_on_disk)
        pacing_note_response(crawl, job->host, row, response, policy);
    /* Some servers meet any unknown path, such as /sitemap.xml, with an error or with silence. */
    if (row->flags & URL_GUESSED)
        return false;
    const unsigned tries = policy ? policy->tries : 1U + was_broken_off(crawl, job, response);
    if (++after.attempts < tries) {
        try_again(crawl, job, row, &after, retry_wait(after.attempts));
        return true;
    }
    if (!needs_more_now(crawl, job, row))
        return false;
    frontier_retry(&job->host->queue, job->id, crawl->now);
    return true;
}

/* False if the URL is to be asked for again. The row is read anew, since links may have changed its
 * depth meanwhile. The job gets back the row's URL, whatever session id the request had. */
static bool is_final(Crawl *crawl, Job *job, const Response *response, UrlRow *row)
{
    if (!urls_get(crawl->urls, job->id, row, job->in_session ? job->url : NULL))
        return false;
    if (job->in_session)
        job_url_changed(job);
    return !retries(crawl, job, row, response) && !sessions_follow(crawl, job, row, response);
}

static void record_failure(Crawl *crawl, const Job *job, const UrlRow *row,
                           const Response *response)
{
    const bool host_is_failing = job->host->pace.failed_urls > 1;
    doubts_write(crawl->db, job->id, response->doubt);
    if (!extensions_take_refusal(crawl, job, row, response->failure, host_is_failing))
        record_refusal(crawl, job, row, response->failure, host_is_failing);
}

static void record_outcome(Crawl *crawl, const Job *job, const UrlRow *row,
                           const Response *response)
{
    frontier_release(crawl->frontier, &job->host->queue, job->id);
    if (!response->status) {
        record_failure(crawl, job, row, response);
    } else if (!extensions_take_response(crawl, job, row, response)) {
        record_response(crawl, job, row, response, NULL);
        EXTENSIONS_TELL(crawl, response_recorded, job, row);
    }
}

static void handle_page(Crawl *crawl, Job *job, const Response *response)
{
    UrlRow row;
    if (is_final(crawl, job, response, &row)) {
        if (extensions_defer_page(crawl, job, response))
            return;
        record_outcome(crawl, job, &row, response);
    }
    job_free(job);
}

void url_request_record_deferred(Crawl *crawl, const Job *job, const Response *response)
{
    UrlRow row;
    if (urls_get(crawl->urls, job->id, &row, NULL))
        record_outcome(crawl, job, &row, response);
    host_cache_wake(crawl->hosts, job->host);
    crawl_commit_within(crawl, COMMIT_INTERVAL);
}

static void handle_sitemap(Crawl *crawl, Job *taken, const Response *response)
{
    g_autoptr(Job) job = taken;
    UrlRow row;
    if (!is_final(crawl, job, response, &row))
        return;
    if (response->status && !extensions_take_response(crawl, job, &row, response)) {
        sitemaps_read(crawl, g_steal_pointer(&job), response);
        return;
    }
    frontier_release(crawl->frontier, &job->host->queue, job->id);
    if (!response->status)
        record_failure(crawl, job, &row, response);
}

const JobKind page_kind = {
    .size = sizeof(Job),
    .body_limit = page_body_limit,
    .handle_response = handle_page,
};

const JobKind probe_kind = {
    .size = sizeof(Job),
    .is_probe = true,
    .body_limit = probe_body_limit,
    .handle_response = handle_page,
};

const JobKind download_kind = {
    .size = sizeof(Job),
    .is_probe = true,
    .is_download = true,
    .body_limit = download_body_limit,
    .handle_response = handle_page,
};

const JobKind sitemap_kind = {
    .size = sizeof(Job),
    .body_limit = sitemap_body_limit,
    .handle_response = handle_sitemap,
};
