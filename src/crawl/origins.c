#include "crawl/origins.h"

#include "crawl/job.h"
#include "crawl/seeds.h"
#include "crawl/sitemaps.h"
#include "crawl/sites.h"
#include "crawl/typed.h"
#include "store/hosts.h"
#include "web/coding.h"
#include "web/fields.h"
#include "web/unsafe.h"

#define ROBOTS_PATH "/robots.txt"
/* Starts the stored rules of a file whose Sitemap lines were passed over. */
#define WITHOUT_SITEMAPS "# without sitemaps\n"
#define ROBOTS_LIFETIME DAYS(1)
#define FAILURE_LIFETIME HOURS(1)

/* The RFC asks for at least five. */
enum {
    MAX_HOPS = 10,
    MAX_TRIES = 3
};

/* One byte more than is read lets the parser see that the last line was cut. */
#define BODY_LIMIT (ROBOTS_MAX_SIZE + 1)

/* Past this total, large rule sets are read from the database each time that they are needed. */
#define ROBOTS_MEMORY ((size_t)32 << 20)
#define SMALL_RULES 1024

static void drop_rules(Origin *origin)
{
    g_clear_pointer(&origin->robots, robots_free);
    origin->crawl->robots_size -= origin->size;
    origin->size = 0;
}

static void origin_free(gpointer pointer)
{
    Origin *origin = pointer;
    drop_rules(origin);
    g_free(origin->text);
    g_free(origin);
}

void origins_clear(Site *site)
{
    g_queue_clear_full(&site->errands, (GDestroyNotify)job_free);
    g_slist_free_full(site->origins, origin_free);
}

/* A host's origins share its pace, so the longest Crawl-delay among them is the host's. */
static void update_crawl_delay(Crawl *crawl, Site *site)
{
    Usec longest = 0;
    for (const GSList *node = site->origins; node; node = node->next) {
        const Origin *origin = node->data;
        longest = MAX(longest, origin->crawl_delay);
    }
    site->pace.crawl_delay = longest;
    if (longest > crawl->settings->delay)
        crawl_commit_within(crawl, URGENT_COMMIT);
}

static void take_rules(Origin *origin, Robots *robots, const char *text, Usec fetched_at)
{
    drop_rules(origin);
    origin->size = strlen(text);
    origin->crawl->robots_size += origin->size;
    origin->crawl_delay = robots_crawl_delay(robots);
    origin->robots = robots;
    origin->without_sitemaps = g_str_has_prefix(text, WITHOUT_SITEMAPS);
    origin->failure = REASON_NONE;
    origin->doubt = NULL;
    /* With a Crawl-delay of a day, daily robots.txt requests would leave no turn for a page. */
    origin->expires = fetched_at + MAX(ROBOTS_LIFETIME, 2 * origin->crawl_delay);
}

static void load_rules(Crawl *crawl, Origin *origin)
{
    Usec fetched_at = 0;
    g_autofree char *rules = hosts_read_robots(crawl->db, span_of(origin->text), &fetched_at);
    origin->expires = 0;
    if (!rules)
        return;
    take_rules(origin, robots_parse(span_of(rules), ROBOTS_TOKEN, NULL, NULL), rules,
               MIN(fetched_at, crawl->now));
    Pace *pace = &origin->site->pace;
    pace->crawl_delay = MAX(pace->crawl_delay, origin->crawl_delay);
    /* A recrawl is for what has changed, and that may be the rules. */
    if (crawl->setup.recrawl && fetched_at < crawl->activity.run_started_at &&
        origin->crawl_delay <= PACE_PATIENCE)
        origin->expires = 0;
}

static Origin *origin_of(Crawl *crawl, Site *site, const Url *url)
{
    for (const GSList *node = site->origins; node; node = node->next)
        if (span_equal(span_of(((const Origin *)node->data)->text), url->origin))
            return node->data;

    Origin *origin = g_new(Origin, 1);
    *origin = (Origin){.text = span_dup(url->origin), .site = site, .crawl = crawl};
    site->origins = g_slist_prepend(site->origins, origin);
    return origin;
}

static void end_errand(Job *errand)
{
    errand->origin->pending = false;
    errand->origin->site->pins--;
    job_free(errand);
}

static void give_up(Crawl *crawl, Job *errand, Reason reason, const char *doubt)
{
    Origin *origin = errand->origin;
    Site *site = origin->site;
    drop_rules(origin);
    /* If it was a redirect that failed, the origin itself is alive. */
    origin->failure = errand->hops > 0 ? REASON_ROBOTS : reason;
    origin->doubt = doubt;
    origin->expires = crawl->now + FAILURE_LIFETIME;
    site->robots_state = "unreachable";
    sites_touch(crawl, site);
    sites_wake(crawl, site);
    end_errand(errand);
}

void origins_give_up(Crawl *crawl, Job *errand, Reason reason)
{
    give_up(crawl, errand, reason, NULL);
}

static void send_errand(Crawl *crawl, Job *errand)
{
    if (errand->site->state == SITE_RESTING && errand->site != errand->origin->site) {
        origins_give_up(crawl, errand, REASON_ROBOTS);
        return;
    }
    g_queue_push_tail(&errand->site->errands, errand);
    sites_wake(crawl, errand->site);
}

static bool is_for_a_page(const Job *job)
{
    return !job->probe && !job->sitemap;
}

static void ask_for_robots(Crawl *crawl, Origin *origin, const Job *job, const UrlRow *row)
{
    g_autofree char *url = g_strconcat(origin->text, ROBOTS_PATH, NULL);
    Job *errand = job_new(origin->site, span_of(url));
    errand->origin = origin;
    errand->one_try = row->flags & URL_BARE;
    errand->wants_sitemaps = is_for_a_page(job);
    errand->may_guess_sitemap = seeds_call_for_sitemap(crawl, job, row);
    origin->pending = true;
    origin->site->pins++;
    send_errand(crawl, errand);
}

Clearance origins_clear_job(Crawl *crawl, const Job *job, const UrlRow *row, bool *unreachable)
{
    const Url *url = &job->request.url;
    Origin *origin = origin_of(crawl, job->site, url);
    if (!origin->pending && !origin->robots && !origin->failure)
        load_rules(crawl, origin);
    const bool lacks_sitemaps = origin->robots && origin->without_sitemaps && is_for_a_page(job);
    if (!origin->pending && (crawl->now >= origin->expires || lacks_sitemaps))
        ask_for_robots(crawl, origin, job, row);
    if (origin->pending)
        return (Clearance){.wait = true};

    Reason refusal = origin->failure;
    if (origin->robots && !robots_allows(origin->robots, url_target(url)))
        refusal = REASON_ROBOTS;
    if (refusal == REASON_ROBOTS && crawl->settings->ignore_robots &&
        typed_has_host(crawl, job->site))
        refusal = REASON_NONE;
    *unreachable = refusal != REASON_NONE && !origin->robots;
    if (crawl->robots_size > ROBOTS_MEMORY && origin->size > SMALL_RULES)
        drop_rules(origin);
    return (Clearance){.refusal = refusal, .doubt = origin->doubt};
}

size_t origins_body_limit(const Response *response)
{
    return response->status / 100 == 2 ? BODY_LIMIT : 0;
}

typedef struct {
    Crawl *crawl;
    const Url *base;
    const char *origin;
    GArray *named;
} SitemapSource;

static void add_sitemap(Span reference, void *user)
{
    SitemapSource *source = user;
    const UrlId id = sitemaps_admit(source->crawl, reference, source->base, source->origin);
    if (id)
        g_array_append_val(source->named, id);
}

/* Unlike a maintenance page that is served in its place. */
static bool is_real_file(Span file)
{
    g_autofree char *text = span_dup(file);
    return text && g_regex_match_simple("^(user-agent|sitemap) *:", text,
                                        G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static void learn_rules(Crawl *crawl, Origin *origin, const Job *errand, Span file)
{
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(UrlId));
    SitemapSource source = {crawl, &errand->request.url, origin->text, named};
    Robots *robots =
        robots_parse(file, ROBOTS_TOKEN, errand->wants_sitemaps ? add_sitemap : NULL, &source);
    if (errand->may_guess_sitemap && named->len == 0)
        sitemaps_guess(crawl, origin->text);
    g_autofree char *kept = robots_to_text(robots);
    if (crawl->setup.recrawl && errand->wants_sitemaps && is_real_file(file))
        sitemaps_drop_unnamed(crawl, origin->text, named);
    g_autofree char *rules =
        g_strconcat(errand->wants_sitemaps || !file.data ? "" : WITHOUT_SITEMAPS, kept, NULL);
    hosts_write_robots(crawl->db, span_of(origin->text), crawl->now, rules);
    take_rules(origin, robots, rules, crawl->now);

    Site *site = origin->site;
    site->robots_state = file.data ? "ok" : "missing";
    update_crawl_delay(crawl, site);
    sites_touch(crawl, site);
}

/* An absent `file` allows everything. */
static void complete(Crawl *crawl, Job *errand, Span file)
{
    learn_rules(crawl, errand->origin, errand, file);
    sites_wake(crawl, errand->origin->site);

    /* http://a.test/robots.txt often leads to https://a.test's, which the crawl will need next. */
    const Url *url = &errand->request.url;
    if (errand->site == errand->origin->site && span_equal(url_target(url), SPAN(ROBOTS_PATH))) {
        Origin *last = origin_of(crawl, errand->site, url);
        if (last != errand->origin)
            learn_rules(crawl, last, errand, file);
    }
    end_errand(errand);
}

/* A redirect that leads nowhere, or to an unsafe link, leaves the file unavailable, which allows
 * everything. */
static void follow_redirect(Crawl *crawl, Job *errand, const Response *response)
{
    Url target;
    if (++errand->hops > MAX_HOPS ||
        !fields_location(response, &errand->request.url, crawl->resolved, &target) ||
        (crawl->has_secrets && unsafe_hazards(&target) & ~(unsigned)HAZARD_RANDOM_VALUE)) {
        complete(crawl, errand, (Span){0});
        return;
    }
    errand->site = sites_get(crawl, target.host);
    errand->one_try = false;
    g_string_assign(errand->url, target.text.data);
    job_url_changed(errand);
    send_errand(crawl, errand);
}

static void retry_or_give_up(Crawl *crawl, Job *errand, const Response *response, int status,
                             Reason failure)
{
    const RetryPolicy *policy = retry_policy(status, failure);
    /* A bare domain falls back to http at once, unless its https port did accept the connection. */
    const unsigned tries_of_a_guess = failure == REASON_RESET ? 2 : 1;
    const unsigned tries =
        errand->one_try && status == 0 ? tries_of_a_guess : MIN(policy->tries, MAX_TRIES);
    Pace *pace = &errand->site->pace;
    const Usec retry_after = status ? fields_retry_after(response, crawl->now) : -1;
    if (retry_after >= 0) {
        pace_troubled(pace, crawl->settings->delay, TROUBLE_PAUSES, retry_after, false, crawl->now);
        sites_touch(crawl, errand->site);
        crawl_commit_within(crawl, URGENT_COMMIT);
    }
    if (++errand->attempts >= tries) {
        give_up(crawl, errand, status ? REASON_ROBOTS : failure, response->doubt);
        return;
    }
    pace->rest_until = MAX(pace->rest_until, crawl->now + retry_wait(errand->attempts));
    send_errand(crawl, errand);
}

/* Half a file may lack the very rule that forbids a URL, unless it is our own limit that cut it. */
static void read_file(Crawl *crawl, Job *errand, const Response *response)
{
    Reason cut = REASON_NONE;
    const Span file = coding_decode(response, BODY_LIMIT, crawl->body, &cut);
    if ((cut || response->failure) && file.length < BODY_LIMIT &&
        response->body.length < BODY_LIMIT) {
        const Reason failure = response->failure == REASON_TIMEOUT ? REASON_TIMEOUT : REASON_RESET;
        retry_or_give_up(crawl, errand, response, 0, failure);
        return;
    }
    complete(crawl, errand, file.data ? file : SPAN(""));
}

void origins_settle(Crawl *crawl, Job *errand, const Response *response)
{
    const int status = response->status;
    if (status / 100 == 2)
        read_file(crawl, errand, response);
    else if (status / 100 == 3)
        follow_redirect(crawl, errand, response);
    else if (retry_policy(status, response->failure))
        retry_or_give_up(crawl, errand, response, status, response->failure);
    else if (status / 100 == 4)
        complete(crawl, errand, (Span){0});
    else
        origins_give_up(crawl, errand, REASON_ROBOTS);
}

void origins_refuse_visitors(Crawl *crawl, Site *site)
{
    for (guint left = site->errands.length; left > 0; left--) {
        Job *errand = g_queue_pop_head(&site->errands);
        if (errand->subscription || errand->origin->site == site)
            g_queue_push_tail(&site->errands, errand);
        else
            origins_give_up(crawl, errand, REASON_ROBOTS);
    }
}

bool origins_cancel_own_errands(Site *site)
{
    for (const GList *node = site->errands.head; node; node = node->next) {
        const Job *errand = node->data;
        if (errand->subscription || errand->hops > 0)
            return false;
    }
    while (!g_queue_is_empty(&site->errands))
        end_errand(g_queue_pop_head(&site->errands));
    return site->pins == 0;
}
