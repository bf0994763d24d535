#include "crawl/pipeline/transfers.h"

#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/pacing.h"
#include "crawl/pipeline/url_request.h"

/* Servers close idle connections after about this long anyway. */
#define KEEP_ALIVE SECONDS(30)

#define OWN_FAULT_WAIT MILLISECONDS(250)

/* Whether the pages in flight would use up what is left of a budget. They may yet fail, so the next
 * URL can be neither sent nor skipped. */
static bool would_use_up(int64_t pages, int64_t in_flight, int64_t budget)
{
    return pages < budget && pages + in_flight >= budget;
}

bool transfers_have_room(const Crawl *crawl)
{
    const InFlight *in_flight = &crawl->in_flight;
    return in_flight->jobs.length < in_flight->limit &&
           !would_use_up(crawl->totals.pages, in_flight->pages, crawl->settings->max_pages);
}

bool transfers_have_room_at(const Crawl *crawl, const Host *host)
{
    const Settings *settings = crawl->settings;
    /* While a request is still connecting, nobody knows when its server will see it. */
    if (host->unsent > 0 && pacing_interval(crawl, host) > 0)
        return false;
    return host->in_flight < (host->pace.penalty > 0 ? 1 : settings->host_connections) &&
           !would_use_up(host->pages, host->pages_in_flight, settings->max_pages_per_host);
}

static char **headers_for(Crawl *crawl, const Job *job)
{
    if (job->kind->is_anonymous)
        return NULL;
    /* An auxiliary request follows its redirects at once, with the cookies that they set, and so
     * passes a gate as a browser does. */
    const CookieTrust least = job->hops > 0 || job->kind->acts_as_browser
                                  ? COOKIE_FROM_PAGE
                                  : cookie_gates_least_trust(crawl->gates, job->id);
    const Url *url = &job->request.url;
    g_autofree char *cookies =
        cookie_jar_choose(crawl->setup.cookies, url, least, crawl->now).header;
    return command_line_seeds_headers(crawl->seeds, job->host->name, url, cookies);
}

static bool names_the_same_field(const char *line, const char *other)
{
    return g_ascii_strncasecmp(line, other, strcspn(line, ":") + 1) == 0;
}

/* A field that the user has set wins. */
static void add_own_headers(Job *job)
{
    char **users = job->request.headers;
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    if (users)
        g_strv_builder_addv(lines, (const char **)users);
    for (char **own = job->own_headers; *own; own++) {
        bool is_set = false;
        for (char **line = users; line && *line; line++)
            is_set |= names_the_same_field(*own, *line);
        if (!is_set)
            g_strv_builder_add(lines, *own);
    }
    job->request.headers = g_strv_builder_end(lines);
    g_strfreev(users);
}

static void wake_if_there_is_room(Crawl *crawl, Host *host)
{
    if (transfers_have_room_at(crawl, host))
        host_cache_wake(crawl->hosts, host);
}

void transfers_start(Crawl *crawl, Job *job)
{
    Host *host = job->host;
    const Usec interval = pacing_interval(crawl, host);
    url_request_choose_method(crawl, job);
    g_strfreev(job->request.headers);
    job->request.headers = headers_for(crawl, job);
    if (job->own_headers)
        add_own_headers(job);
    job_hide_route(job);
    job->request.is_probe = job->kind->is_probe;
    job->request.last_for_a_time = interval > KEEP_ALIVE;
    job->request.unpaced = interval == 0 && crawl->settings->ip_delay == 0;
    job->started_at = crawl->now;
    job->sent_at = 0;

    pacing_note_start(crawl, job);
    dns_cache_note_use(&host->dns);
    host->in_flight++;
    host->unsent++;
    host->pages_in_flight += job->spends_budget;
    crawl->in_flight.pages += job->spends_budget;
    g_queue_push_tail_link(&crawl->in_flight.jobs, &job->in_flight);
    crawl->activity.run_requests++;
    wake_if_there_is_room(crawl, host);
}

void transfers_note_sent(Crawl *crawl, Job *job)
{
    pacing_note_start(crawl, job);
    const bool is_repeat = job->sent_at != 0;
    job->sent_at = crawl->now;
    if (is_repeat)
        return;
    job->host->unsent--;
    wake_if_there_is_room(crawl, job->host);
}

static void end_flight(Crawl *crawl, Job *job)
{
    Host *host = job->host;
    g_queue_unlink(&crawl->in_flight.jobs, &job->in_flight);
    host->in_flight--;
    host->unsent -= job->sent_at == 0;
    host->pages_in_flight -= job->spends_budget;
    crawl->in_flight.pages -= job->spends_budget;
    host_cache_wake(crawl->hosts, host);
}

/* Short of descriptors, of ports or of a network, the crawl runs fewer transfers at once, and the
 * request is made again without counting as an attempt. */
static void requeue_after_own_fault(Crawl *crawl, Job *job)
{
    crawl->in_flight.limit = MAX(1, crawl->in_flight.jobs.length * 3 / 4);
    Host *host = job->host;
    host->pace.rest_until = MAX(host->pace.rest_until, crawl->now + OWN_FAULT_WAIT);
    if (job->id) {
        frontier_retry(&host->queue, job->id, crawl->now);
        job_free(job);
    } else {
        g_queue_push_head(&host->auxiliary, job);
    }
}

/* A body that was read only for an extension, such as an image for an archive, is hidden from the
 * rest, so that the crawl's results are the same without it. */
static Response without_unwanted_body(const Crawl *crawl, const Job *job, const Response *response)
{
    Response seen = *response;
    const bool has_any = response->status && (response->body.length > 0 || response->failure);
    if (has_any && url_request_body_limit(crawl, job, response) == 0) {
        seen.body = span_slice(seen.body, seen.body.length, seen.body.length);
        seen.failure = REASON_NONE;
        seen.detail = NULL;
    }
    return seen;
}

static void handle_response(Crawl *crawl, Job *job, const Response *response)
{
    crawl->totals.bytes += (int64_t)response->body.length;
    crawl->activity.run_bytes += (int64_t)response->body.length;
    if (!job->kind->is_anonymous)
        cookie_jar_receive(crawl->setup.cookies, &job->request.url, response, crawl->now);

    const Host *host = job->host;
    const Host *waiter = job->waiter;
    job->kind->handle_response(crawl, job, response);
    EXTENSIONS_TELL(crawl, pace_changed, host);
    if (waiter)
        EXTENSIONS_TELL(crawl, pace_changed, waiter);
}

void transfers_finish(Crawl *crawl, Job *job, const Response *response)
{
    EXTENSIONS_TELL(crawl, transfer_ended, job, response);
    job_show_route(job);
    end_flight(crawl, job);
    pacing_note_first_byte(crawl, job, response->wait);
    crawl_commit_within(crawl, COMMIT_INTERVAL);
    if (response->our_fault) {
        requeue_after_own_fault(crawl, job);
        return;
    }
    crawl->in_flight.limit = MIN(crawl->in_flight.limit + 1, crawl->settings->connections);
    const Response seen = without_unwanted_body(crawl, job, response);
    handle_response(crawl, job, &seen);
}
