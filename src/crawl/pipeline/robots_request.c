#include "crawl/pipeline/robots_request.h"

#include "crawl/pipeline/pacing.h"
#include "crawl/pipeline/seeds.h"
#include "crawl/pipeline/sitemaps.h"
#include "web/coding.h"
#include "web/fields.h"
#include "web/unsafe.h"

#define ROBOTS_PATH "/robots.txt"

enum {
    MAX_HOPS = 10, /* RFC 9309 asks for at least five */
    MAX_TRIES = 3
};

/* One byte more than is read lets the parser see that the last line was cut. */
#define BODY_LIMIT (ROBOTS_MAX_SIZE + 1)

typedef struct {
    Job job; /* its `waiter` is the origin's host */
    Origin *origin;
    unsigned attempts;
    bool is_https_guess;    /* for a bare domain: a failure only means that http is to be tried */
    bool wants_sitemaps;    /* the origin is being crawled, not just probed */
    bool may_guess_sitemap; /* a seed of the command line led here */
} RobotsJob;

static void end_request(Job *job)
{
    Origin *origin = ((RobotsJob *)job)->origin;
    origin->pending = origin->pending_elsewhere = false;
    job->waiter->pins--;
    job_free(job);
}

static void fail(Crawl *crawl, RobotsJob *fetch, Reason reason, const char *doubt)
{
    Host *host = fetch->job.waiter;
    /* If it was a redirect's target that failed, the origin itself is alive. */
    robots_cache_store_failure(fetch->origin, fetch->job.hops > 0 ? REASON_ROBOTS : reason, doubt,
                               crawl->now);
    host->robots_state = "unreachable";
    host_cache_touch(crawl->hosts, host);
    host_cache_wake(crawl->hosts, host);
    end_request(&fetch->job);
}

static void give_up(Crawl *crawl, Job *job, Reason reason)
{
    fail(crawl, (RobotsJob *)job, reason, NULL);
}

static void queue_request(Crawl *crawl, Job *job)
{
    if (job->host->state == HOST_RESTING && job->host != job->waiter) {
        give_up(crawl, job, REASON_ROBOTS);
        return;
    }
    g_queue_push_tail(&job->host->auxiliary, job);
    host_cache_wake(crawl->hosts, job->host);
}

typedef struct {
    Crawl *crawl;
    const Url *base;
    const char *origin;
    GArray *named; /* ids */
} SitemapLines;

static void add_sitemap(Span reference, void *user)
{
    SitemapLines *lines = user;
    const UrlId id = sitemaps_admit(lines->crawl, reference, lines->base, lines->origin);
    if (id)
        g_array_append_val(lines->named, id);
}

/* A maintenance page that is served in its place has no such line. */
static bool is_real_file(Span file)
{
    g_autofree char *text = span_dup(file);
    return text && g_regex_match_simple("^(user-agent|sitemap) *:", text,
                                        G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* A host's origins share its pace, so the longest Crawl-delay among them is the host's. */
static void update_crawl_delay(Crawl *crawl, Host *host)
{
    host->pace.crawl_delay = robots_cache_longest_delay(&host->origins);
    if (host->pace.crawl_delay > crawl->settings->delay)
        crawl_commit_within(crawl, URGENT_COMMIT);
}

static void learn_rules(Crawl *crawl, Origin *origin, const RobotsJob *fetch, Span file)
{
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(UrlId));
    SitemapLines lines = {crawl, &fetch->job.request.url, origin->text, named};
    Robots *robots =
        robots_parse(file, ROBOTS_TOKEN, fetch->wants_sitemaps ? add_sitemap : NULL, &lines);
    if (fetch->may_guess_sitemap && named->len == 0)
        sitemaps_guess(crawl, origin->text);
    if (crawl->mode.drops_unnamed_sitemaps && fetch->wants_sitemaps && is_real_file(file))
        sitemaps_drop_unnamed(crawl, origin->text, named);
    robots_cache_store(origin, robots, file.data && !fetch->wants_sitemaps, crawl->now);

    Host *host = fetch->job.waiter;
    host->robots_state = file.data ? "ok" : "missing";
    update_crawl_delay(crawl, host);
    host_cache_touch(crawl->hosts, host);
}

/* An absent `file` allows everything. */
static void complete(Crawl *crawl, RobotsJob *fetch, Span file)
{
    Job *job = &fetch->job;
    learn_rules(crawl, fetch->origin, fetch, file);
    host_cache_wake(crawl->hosts, job->waiter);

    /* http://a.test/robots.txt often leads to https://a.test's, which the crawl will need next. */
    const Url *url = &job->request.url;
    if (job->host == job->waiter && span_equal(url_target(url), SPAN(ROBOTS_PATH))) {
        Origin *last = robots_cache_origin(crawl->robots, &job->host->origins, url);
        if (last != fetch->origin)
            learn_rules(crawl, last, fetch, file);
    }
    end_request(job);
}

/* False if the redirect leads nowhere, or to an unsafe link. */
static bool move_to(Crawl *crawl, RobotsJob *fetch, const Url *target)
{
    Job *job = &fetch->job;
    if (++job->hops > MAX_HOPS ||
        (crawl->has_secrets && unsafe_hazards(target) & ~(unsigned)HAZARD_RANDOM_VALUE))
        return false;
    job->host = host_cache_get(crawl->hosts, target->host);
    job_set_url(job, target->text);
    fetch->is_https_guess = false;
    fetch->origin->pending_elsewhere = job->host != job->waiter;
    return true;
}

static Span span_of_file(GBytes *file)
{
    if (!file)
        return (Span){0};
    return g_bytes_get_size(file) > 0 ? (Span){g_bytes_get_data(file, NULL), g_bytes_get_size(file)}
                                      : SPAN("");
}

/* Goes on by what other hosts' requests have already fetched, as far as that leads. */
static void go_on(Crawl *crawl, RobotsJob *fetch)
{
    Job *job = &fetch->job;
    while (fetch->origin->pending_elsewhere) {
        const SharedRobots *shared =
            robots_cache_find_shared(crawl->robots, job->url->str, crawl->now);
        if (!shared)
            break;
        const Url target = url_view(span_of(shared->location ? shared->location : job->url->str));
        if (!shared->location || !move_to(crawl, fetch, &target)) {
            complete(crawl, fetch, span_of_file(shared->file));
            return;
        }
    }
    queue_request(crawl, job);
}

/* Passes the outcome of a request that came from another host on to those that wait in line for the
 * same URL, and keeps it for later ones. */
static void share_outcome(Crawl *crawl, const RobotsJob *fetch, Span location, Span file)
{
    const Job *job = &fetch->job;
    if (!fetch->origin->pending_elsewhere)
        return;
    robots_cache_share(crawl->robots, job->url->str, location, file, crawl->now);
    GQueue *line = &job->host->auxiliary;
    for (guint left = line->length; left > 0; left--) {
        Job *other = g_queue_pop_head(line);
        if (other->kind == job->kind && other->waiter != job->host &&
            g_string_equal(other->url, job->url))
            go_on(crawl, (RobotsJob *)other);
        else
            g_queue_push_tail(line, other);
    }
}

static void share_and_complete(Crawl *crawl, RobotsJob *fetch, Span file)
{
    share_outcome(crawl, fetch, (Span){0}, file);
    complete(crawl, fetch, file);
}

/* A redirect that cannot be followed leaves the file unavailable, which allows everything. One that
 * sets a cookie or leads back may be a gate's, and holds only for this request. */
static void follow_redirect(Crawl *crawl, RobotsJob *fetch, const Response *response)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url target;
    const bool has_target = fields_location(response, &fetch->job.request.url, buffer, &target);
    if (has_target && !response_field(response, SPAN("set-cookie")).data &&
        !span_equal(target.host, span_of(fetch->job.waiter->name)))
        share_outcome(crawl, fetch, target.text, (Span){0});
    if (has_target && move_to(crawl, fetch, &target))
        go_on(crawl, fetch);
    else
        complete(crawl, fetch, (Span){0});
}

static void retry_or_fail(Crawl *crawl, RobotsJob *fetch, const Response *response, int status,
                          Reason failure)
{
    /* A bare domain falls back to http at once, unless its https port did accept the connection. */
    const unsigned tries_of_a_guess = failure == REASON_RESET ? 2 : 1;
    const unsigned usual_tries = retry_policy(status, failure)->tries;
    const unsigned tries =
        fetch->is_https_guess && status == 0 ? tries_of_a_guess : MIN(usual_tries, MAX_TRIES);
    Host *host = fetch->job.host;
    if (status)
        pacing_obey_retry_after(crawl, host, response);
    if (++fetch->attempts >= tries) {
        fail(crawl, fetch, status ? REASON_ROBOTS : failure, response->doubt);
        return;
    }
    host->pace.rest_until = MAX(host->pace.rest_until, crawl->now + retry_wait(fetch->attempts));
    queue_request(crawl, &fetch->job);
}

/* Half a file may lack the very rule that forbids a URL, so it counts only if our own limit cut
 * it. */
static void read_file(Crawl *crawl, RobotsJob *fetch, const Response *response)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Reason cut = REASON_NONE;
    const Span file = coding_decode(response, BODY_LIMIT, buffer, &cut);
    if ((cut || response->failure) && file.length < BODY_LIMIT &&
        response->body.length < BODY_LIMIT) {
        const Reason failure = response->failure == REASON_TIMEOUT ? REASON_TIMEOUT : REASON_RESET;
        retry_or_fail(crawl, fetch, response, 0, failure);
        return;
    }
    share_and_complete(crawl, fetch, file.data ? file : SPAN(""));
}

static void handle_response(Crawl *crawl, Job *job, const Response *response)
{
    RobotsJob *fetch = (RobotsJob *)job;
    const int status = response->status;
    if (status / 100 == 2)
        read_file(crawl, fetch, response);
    else if (status / 100 == 3)
        follow_redirect(crawl, fetch, response);
    else if (retry_policy(status, response->failure))
        retry_or_fail(crawl, fetch, response, status, response->failure);
    else if (status / 100 == 4)
        share_and_complete(crawl, fetch, (Span){0});
    else
        give_up(crawl, job, REASON_ROBOTS);
}

static size_t body_limit(G_GNUC_UNUSED const Crawl *crawl, const Response *response)
{
    return response->status / 100 == 2 ? BODY_LIMIT : 0;
}

static const JobKind robots_kind = {
    .size = sizeof(RobotsJob),
    .body_limit = body_limit,
    .handle_response = handle_response,
    .give_up = give_up,
    .cancel = end_request,
};

static bool is_for_a_page(const Job *job, const UrlRow *row)
{
    return job->id && !job->kind->is_probe && !(row->flags & URL_SITEMAP);
}

static void request_file(Crawl *crawl, Origin *origin, const Job *job, const UrlRow *row)
{
    g_autofree char *url = g_strconcat(origin->text, ROBOTS_PATH, NULL);
    RobotsJob *fetch = (RobotsJob *)job_new(&robots_kind, job->host, span_of(url));
    fetch->job.waiter = job->host;
    fetch->origin = origin;
    fetch->is_https_guess = row->flags & URL_BARE;
    fetch->wants_sitemaps = is_for_a_page(job, row);
    fetch->may_guess_sitemap = seeds_call_for_sitemap(crawl, job, row);
    origin->pending = true;
    job->host->pins++;
    queue_request(crawl, &fetch->job);
}

Clearance robots_request_clear(Crawl *crawl, const Job *job, const UrlRow *row)
{
    const Url *url = &job->request.url;
    Host *host = job->host;
    Origin *origin = robots_cache_origin(crawl->robots, &host->origins, url);
    if (robots_cache_load(origin, crawl->now))
        host->pace.crawl_delay = MAX(host->pace.crawl_delay, origin->crawl_delay);
    const bool lacks_sitemaps = origin->robots && origin->lacks_sitemaps && is_for_a_page(job, row);
    if (!origin->pending && (crawl->now >= origin->expires || lacks_sitemaps))
        request_file(crawl, origin, job, row);
    if (origin->pending)
        return (Clearance){.wait = true, .waits_on_other_host = origin->pending_elsewhere};

    Reason refusal = origin->failure;
    if (origin->robots && !robots_allows(origin->robots, url_target(url)))
        refusal = REASON_ROBOTS;
    if (refusal == REASON_ROBOTS && crawl->settings->ignore_robots &&
        crawl_is_users_host(crawl, host))
        refusal = REASON_NONE;
    const Clearance clearance = {
        .refusal = refusal, .is_unreachable = refusal && !origin->robots, .doubt = origin->doubt};
    robots_cache_trim(origin);
    return clearance;
}
