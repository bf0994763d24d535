#include "crawl/render/resources.h"

#include "base/hash.h"
#include "base/units.h"
#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/pacing.h"
#include "crawl/pipeline/robots_request.h"
#include "crawl/render/resource_cache.h"
#include "web/coding.h"

#define CODE_CACHE_SIZE ((size_t)MEBIBYTES(64))
#define DATA_CACHE_SIZE ((size_t)MEBIBYTES(16))
/* For a run that may last for months, as recrawl --forever does. */
#define LIFETIME HOURS(1)

enum {
    MAX_TRIES = 3
};

typedef struct {
    ResourceFn *done;
    void *asker;
} Asker;

/* One request, and all who wait for it. */
typedef struct {
    char *key;
    bool is_code;
    GArray *askers;
    Job *job;
} Download;

typedef struct {
    Job job;
    Resources *resources;
    Download *download;
    unsigned attempts;
} ResourceJob;

struct Resources {
    Crawl *crawl;
    /* Apart, since a tab asks for a script only once, while each page's data would push it out. */
    ResourceCache *code;
    ResourceCache *data;
    GHashTable *downloads; /* by key */
    GQueue uncleared;      /* of Job: they wait for their robots.txt, and are in no host's queue */
};

static ResourceCache *cache_for(const Resources *resources, bool is_code)
{
    return is_code ? resources->code : resources->data;
}

static void download_free(gpointer pointer)
{
    Download *download = pointer;
    g_array_unref(download->askers);
    g_free(download->key);
    g_free(download);
}

static void finish(Job *job, const Response *response)
{
    const ResourceJob *own = (const ResourceJob *)job;
    const GArray *askers = own->download->askers;
    for (guint i = 0; i < askers->len; i++)
        g_array_index(askers, Asker, i).done(response, g_array_index(askers, Asker, i).asker);
    g_hash_table_remove(own->resources->downloads, own->download->key);
    job->host->pins--;
    job_free(job);
}

static void give_up(G_GNUC_UNUSED Crawl *crawl, Job *job, G_GNUC_UNUSED Reason reason)
{
    finish(job, NULL);
}

static bool is_worth_keeping(const Download *download, const Response *response)
{
    return download->is_code ||
           !span_contains(response_field(response, SPAN("cache-control")), "no-store");
}

static void queue_request(Crawl *crawl, Job *job)
{
    g_queue_push_tail(&job->host->auxiliary, job);
    host_cache_wake(crawl->hosts, job->host);
}

/* A POST is never sent twice, and a timeout is most often a long poll. */
static bool retries(Crawl *crawl, Job *job, const Response *response, const RetryPolicy *policy)
{
    ResourceJob *own = (ResourceJob *)job;
    if (!policy || job->request.form || response->failure == REASON_TIMEOUT ||
        ++own->attempts >= MIN(policy->tries, MAX_TRIES) || own->download->askers->len == 0)
        return false;
    Pace *pace = &job->host->pace;
    pace->rest_until = MAX(pace->rest_until, crawl->now + retry_wait(own->attempts));
    queue_request(crawl, job);
    return true;
}

static void keep_and_finish(const Crawl *crawl, Job *job, ResponseCopy *copy)
{
    const ResourceJob *own = (const ResourceJob *)job;
    ResourceCache *cache = cache_for(own->resources, own->download->is_code);
    g_autofree char *key = g_strdup(own->download->key);
    finish(job, &copy->response);
    resource_cache_put(cache, key, copy,
                       crawl->mode.never_ends ? crawl->now + LIFETIME : USEC_NEVER);
}

static void handle_response(Crawl *crawl, Job *job, const Response *response)
{
    const ResourceJob *own = (const ResourceJob *)job;
    const RetryPolicy *policy = retry_policy(response->status, response->failure);
    if (!job->is_on_disk)
        pacing_note_response(crawl, job->host, &(UrlRow){.attempts = own->attempts}, response,
                             policy);
    if (retries(crawl, job, response, policy))
        return;
    g_autoptr(GString) buffer = g_string_new(NULL);
    Reason cut = response->failure;
    const Span body =
        cut ? (Span){0} : coding_decode(response, (size_t)crawl->settings->max_size, buffer, &cut);
    g_autoptr(ResponseCopy) copy = cut || policy ? NULL : response_copy_new(response, body);
    if (copy && is_worth_keeping(own->download, response))
        keep_and_finish(crawl, job, g_steal_pointer(&copy));
    else
        finish(job, copy ? &copy->response : NULL);
}

static size_t body_limit(const Crawl *crawl, G_GNUC_UNUSED const Response *response)
{
    return (size_t)crawl->settings->max_size;
}

static const JobKind own_origin_kind = {
    .size = sizeof(ResourceJob),
    .acts_as_browser = true,
    .body_limit = body_limit,
    .handle_response = handle_response,
    .give_up = give_up,
};

static const JobKind anonymous_kind = {
    .size = sizeof(ResourceJob),
    .is_anonymous = true,
    .body_limit = body_limit,
    .handle_response = handle_response,
    .give_up = give_up,
};

/* A job that waited for robots.txt in its host's queue would keep that file from being fetched. */
static void queue_if_cleared(Resources *resources, Job *job)
{
    Crawl *crawl = resources->crawl;
    const UrlRow no_row = {.depth = DEPTH_UNKNOWN};
    const Clearance clearance =
        job->is_on_disk ? (Clearance){0} : robots_request_clear(crawl, job, &no_row);
    if (clearance.wait)
        g_queue_push_tail(&resources->uncleared, job);
    else if (clearance.refusal)
        finish(job, NULL);
    else
        queue_request(crawl, job);
}

static bool has_its_robots_file(const Resources *resources, const Job *job)
{
    RobotsCache *robots = resources->crawl->robots;
    return !robots_cache_origin(robots, &job->host->origins, &job->request.url)->pending;
}

/* No page waits for a host that has been set aside. */
static Job *find_stranded(const Resources *resources)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, resources->downloads);
    for (const Download *download; g_hash_table_iter_next(&each, NULL, (gpointer *)&download);) {
        Job *job = download->job;
        if (job->host->state == HOST_RESTING &&
            (g_queue_find(&job->host->auxiliary, job) ||
             g_queue_find((GQueue *)&resources->uncleared, job)))
            return job;
    }
    return NULL;
}

/* A request that has left runs to its end, and fills the cache. */
static void cancel_if_unsent(Resources *resources, Job *job)
{
    if (g_queue_remove(&resources->uncleared, job) || g_queue_remove(&job->host->auxiliary, job))
        finish(job, NULL);
}

static Usec work_time(const void *state)
{
    const Resources *resources = state;
    for (const GList *each = resources->uncleared.head; each; each = each->next)
        if (has_its_robots_file(resources, each->data))
            return 0;
    return find_stranded(resources) ? 0 : USEC_NEVER;
}

static void work(void *state)
{
    Resources *resources = state;
    for (guint left = resources->uncleared.length; left > 0; left--)
        queue_if_cleared(resources, g_queue_pop_head(&resources->uncleared));
    for (Job *job; (job = find_stranded(resources));)
        cancel_if_unsent(resources, job);
}

static void resources_free(void *state)
{
    Resources *resources = state;
    g_queue_clear_full(&resources->uncleared, (GDestroyNotify)job_free);
    g_hash_table_unref(resources->downloads);
    resource_cache_free(resources->code);
    resource_cache_free(resources->data);
    g_free(resources);
}

Resources *resources_attach(Crawl *crawl)
{
    static const Extension hooks = {.free = resources_free, .work_time = work_time, .work = work};
    Resources *resources = g_new(Resources, 1);
    *resources = (Resources){
        .crawl = crawl,
        .code = resource_cache_new(CODE_CACHE_SIZE),
        .data = resource_cache_new(DATA_CACHE_SIZE),
        .downloads = g_hash_table_new_full(hash_string, g_str_equal, NULL, download_free),
    };
    extension_attach(crawl, &hooks, resources);
    return resources;
}

/* What was fetched with the user's credentials is never given to another origin. The headers
 * count, since a response may depend on Origin or Accept. */
static char *key_of(const ResourceRequest *request)
{
    g_autofree char *headers = g_strjoinv("\n", request->headers);
    return g_strjoin("\n\n", resource_is_anonymous(request) ? "anonymous" : "own",
                     request->url.text.data, headers, request->post, NULL);
}

static Download *plan_download(Resources *resources, const ResourceRequest *request,
                               const char *key)
{
    Host *host = host_cache_get(resources->crawl->hosts, request->url.host);
    host->pins++;
    const JobKind *kind = resource_is_anonymous(request) ? &anonymous_kind : &own_origin_kind;
    ResourceJob *own = (ResourceJob *)job_new(kind, host, request->url.text);
    own->job.own_headers = g_strdupv(request->headers);
    own->job.request.is_preflight = request->is_preflight;
    own->job.request.form = g_strdup(request->post);
    own->job.is_on_disk = settings_is_in_folder(resources->crawl->settings, request->url.text);
    own->resources = resources;
    own->download = g_new(Download, 1);
    *own->download = (Download){g_strdup(key), request->is_code,
                                g_array_new(FALSE, FALSE, sizeof(Asker)), &own->job};
    g_hash_table_insert(resources->downloads, own->download->key, own->download);
    return own->download;
}

ResourceCost resources_get(Resources *resources, Usec now, const ResourceRequest *request,
                           ResourceFn *done, void *asker)
{
    Crawl *crawl = resources->crawl;
    crawl->now = now;
    g_autofree char *key = key_of(request);
    const Response *cached = resource_cache_get(cache_for(resources, request->is_code), key, now);
    if (cached || !resource_is_allowed(request, crawl->settings, crawl->has_secrets)) {
        done(cached, asker);
        return (ResourceCost){0};
    }
    Download *download = g_hash_table_lookup(resources->downloads, key);
    const bool is_new = download == NULL;
    if (is_new)
        download = plan_download(resources, request, key);
    g_array_append_val(download->askers, ((Asker){done, asker}));
    const ResourceCost cost = {is_new, pacing_interval(crawl, download->job->host)};
    if (is_new)
        queue_if_cleared(resources, download->job);
    return cost;
}

void resources_forget(Resources *resources, const void *asker)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, resources->downloads);
    for (Download *download; g_hash_table_iter_next(&each, NULL, (gpointer *)&download);) {
        for (guint i = 0; i < download->askers->len; i++) {
            if (g_array_index(download->askers, Asker, i).asker != asker)
                continue;
            g_array_remove_index(download->askers, i);
            if (download->askers->len == 0)
                cancel_if_unsent(resources, download->job);
            return;
        }
    }
}
