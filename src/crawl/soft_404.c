#include "crawl/soft_404.h"

#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/pacing.h"
#include "crawl/pipeline/robots_request.h"
#include "store/readers/link_faults.h"
#include "web/fields.h"

typedef struct {
    Crawl *crawl;
    GHashTable *asked; /* for the id of each host, that of the page that prompted the question */
} Soft404;

typedef struct {
    Job job;
    UrlId page;
} AbsentJob;

static size_t body_limit(const Crawl *crawl, const Response *response)
{
    const MimeType type = mime_of_response(response);
    const bool is_page = response->status / 100 == 2 && parser_reads_type(&type);
    return is_page ? (size_t)crawl->settings->max_size : 0;
}

/* False if the body is a challenge or is cut, and so cannot be compared with anything. */
static bool describe_page(const Crawl *crawl, const Response *response, AbsentSibling *sibling)
{
    const MimeType type = mime_of_response(response);
    const Content content = parser_read(crawl->parser, response, &type, false);
    if (content.page) {
        sibling->size = (int64_t)content.body.length;
        sibling->text_digest = content.page->text_digest;
        sibling->title = content.page->title;
    }
    return !content.is_challenge && !content.cut;
}

/* A failure leaves no row, so the audit says that it has no verdict. The next run asks again. */
static void handle_response(Crawl *crawl, Job *taken, const Response *response)
{
    g_autoptr(Job) job = taken;
    const int status = response->status;
    if (status >= 300)
        pacing_obey_retry_after(crawl, job->host, response);
    AbsentSibling sibling = {.url = job->request.url.text, .status = status};
    if (status == 0 || status == 429 || status == 503 ||
        (status / 100 == 2 && !describe_page(crawl, response, &sibling)))
        return;
    g_autoptr(GString) buffer = g_string_new(NULL);
    Url target;
    if (response_redirects(response) &&
        fields_location(response, &job->request.url, buffer, &target))
        sibling.location = target.text;
    absent_sibling_write(crawl->db, ((const AbsentJob *)job)->page, &sibling);
    crawl_changed(crawl);
}

static void give_up(G_GNUC_UNUSED Crawl *crawl, Job *job, G_GNUC_UNUSED Reason reason)
{
    job_free(job);
}

static const JobKind absent_kind = {
    .size = sizeof(AbsentJob),
    .body_limit = body_limit,
    .handle_response = handle_response,
    .give_up = give_up,
};

/* It lies in the page's own folder, since a crawl of /docs/ says nothing about the rest. */
static char *absent_url_beside(const Url *page)
{
    const char *slash = memrchr(page->path.data, '/', page->path.length);
    return g_strdup_printf("%.*s/evcrawl-no-such-page-%08x", (int)(slash - page->text.data),
                           page->text.data, g_random_int());
}

static bool ask(Crawl *crawl, const RecordedPage *page)
{
    Host *host = page->job->host;
    g_autofree char *url = absent_url_beside(&page->job->request.url);
    if (settings_first_match(crawl->settings->excludes, span_of(url)))
        return false;
    g_autoptr(Job) job = job_new(&absent_kind, host, span_of(url));
    ((AbsentJob *)job)->page = page->job->id;
    job->is_on_disk = page->job->is_on_disk;
    const Clearance clearance =
        job->is_on_disk ? (Clearance){0} : robots_request_clear(crawl, job, page->row);
    if (clearance.wait || clearance.refusal)
        return false;
    g_queue_push_tail(&host->auxiliary, g_steal_pointer(&job));
    host_cache_wake(crawl->hosts, host);
    return true;
}

/* A page that is read again has lost its rows, the stored response among them. */
static Reason page_recorded(void *state, const RecordedPage *page)
{
    const Soft404 *soft = state;
    gpointer host = GUINT_TO_POINTER(page->job->host->id);
    const UrlId holder = GPOINTER_TO_UINT(g_hash_table_lookup(soft->asked, host));
    if (page->page && (!holder || holder == page->job->id) && ask(soft->crawl, page))
        g_hash_table_insert(soft->asked, host, GUINT_TO_POINTER(page->job->id));
    return REASON_NONE;
}

static void soft_404_free(void *state)
{
    Soft404 *soft = state;
    g_hash_table_unref(soft->asked);
    g_free(soft);
}

void soft_404_attach(Crawl *crawl)
{
    static const Extension hooks = {.free = soft_404_free, .page_recorded = page_recorded};
    if (!(crawl->settings->check & CHECK_SEO))
        return;
    Soft404 *soft = g_new(Soft404, 1);
    *soft = (Soft404){crawl, g_hash_table_new(NULL, NULL)};
    absent_siblings_read(crawl->db, soft->asked);
    extension_attach(crawl, &hooks, soft);
}
