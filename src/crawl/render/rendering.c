#include "crawl/render/rendering.h"

#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/url_request.h"
#include "crawl/render/choice.h"
#include "crawl/render/intake.h"
#include "crawl/render/response_copy.h"
#include "crawl/render/sent_page.h"
#include "store/readers/page_render.h"
#include "web/challenge.h"
#include "web/coding.h"
#include "web/page_traits.h"

enum {
    MAX_DEATHS = 2,
    /* With more prose, a page headed "404 Not Found" is an article about that. */
    MAX_APOLOGY = 300,
};

typedef struct {
    RenderTask task; /* first, so that a task is its page */
    Job *job;
    ResponseCopy *copy; /* what the server sent, until the rendered document takes its place */
    Choice choice;
    SentPage *sent; /* NULL until it goes to the browser */
    RenderFacts facts;
    char *navigation;
} HeldPage;

struct Rendering {
    Crawl *crawl;
    Resources *resources;
    Intake *intake;
    Chooser chooser;
    GString *body;

    GHashTable *held; /* the HeldPage of each job */
    GQueue waiting;   /* those of them that are yet to go to the browser */
    GQueue finished;  /* and those that are yet to be parsed */
    int64_t count;
};

static void hold(Rendering *rendering, Job *job, ResponseCopy *copy, Choice choice)
{
    HeldPage *page = g_new(HeldPage, 1);
    *page = (HeldPage){
        .task = {.url = &job->request.url, .response = &copy->response},
        .job = job,
        .copy = copy,
        .choice = choice,
    };
    g_hash_table_insert(rendering->held, job, page);
    g_queue_push_tail(&rendering->waiting, page);
    intake_hold(rendering->intake, job);
}

/* Half a page is not run, and neither is a bot wall's test. */
static bool defers_page(void *state, Job *job, const Response *response)
{
    Rendering *rendering = state;
    const MimeType type = mime_of_response(response);
    if (job->kind->is_probe || response->status != 200 || response->failure ||
        !g_str_equal(type.essence, "text/html"))
        return false;
    Reason cut = REASON_NONE;
    const size_t limit = (size_t)rendering->crawl->settings->max_size;
    const Span body = coding_decode(response, limit, rendering->body, &cut);
    if (cut || body.length == 0 || challenge_detect(response, body))
        return false;
    const Choice choice = choice_make(&rendering->chooser, job, body, type.charset);
    if (choice != CHOICE_NO)
        hold(rendering, job, response_copy_new(response, body), choice);
    return choice != CHOICE_NO;
}

/* A 304 would leave unrendered a page that was crawled before --render was given. */
static bool needs_body(void *state, UrlId id)
{
    const Crawl *crawl = ((const Rendering *)state)->crawl;
    return crawl->settings->render == RENDER_ALWAYS || page_render_is_needed(crawl->db, id);
}

static const HtmlPage *read_html(const Rendering *rendering, const Response *response)
{
    const bool assets = settings_want_requisites(rendering->crawl->settings);
    const HtmlOptions options = {.charset = mime_of_response(response).charset,
                                 .text = true,
                                 .assets = assets,
                                 .document = assets};
    return html_read(rendering->chooser.reader, response->body, &options);
}

const RenderTask *rendering_peek(const Rendering *rendering)
{
    return rendering->waiting.head ? rendering->waiting.head->data : NULL;
}

RenderTask *rendering_next(Rendering *rendering)
{
    HeldPage *page = g_queue_pop_head(&rendering->waiting);
    if (page->choice == CHOICE_SAMPLE &&
        !sampler_expects_gain(rendering->chooser.sampler, page->task.url,
                              page->task.response->body)) {
        g_queue_push_tail(&rendering->finished, page);
        return NULL;
    }
    if (!page->sent) {
        const HtmlPage *sent = read_html(rendering, page->task.response);
        page->task.charset = sent->charset;
        page->sent = sent_page_new(page->task.url, sent,
                                   settings_want_requisites(rendering->crawl->settings));
        const Span body = page->task.response->body;
        page->facts.was_shell = page_may_be_shell(sent, body) && page_is_shell(sent, body);
        rendering->count++;
    }
    return &page->task;
}

/* A sample that gains nothing is recorded as it was sent, so that a crawl's results do not depend
 * on which pages were the samples. */
static bool is_in_vain(const Rendering *rendering, const HeldPage *page, const RenderResult *result,
                       const ResponseCopy *rendered)
{
    if (page->choice == CHOICE_YES)
        return false;
    const bool has_gained =
        rendered && (result->destination ||
                     sent_page_lacks(page->sent, read_html(rendering, &rendered->response)));
    sampler_learn(rendering->chooser.sampler, page->task.url, page->task.response->body,
                  has_gained);
    return !has_gained;
}

/* A route has no status but that of its shell. If it says that there is no such page, and its data
 * is gone, that stands in. With only the words to go by, it is a soft 404. */
static void judge_absence(const Rendering *rendering, HeldPage *page, const RenderResult *result)
{
    Response *response = &page->copy->response;
    if (!result->says_not_found || !page->facts.was_shell ||
        read_html(rendering, response)->prose.length > MAX_APOLOGY)
        return;
    if (result->data_status)
        response->status = result->data_status;
    else
        page->facts.says_not_found = true;
}

static void adopt(const Rendering *rendering, HeldPage *page, const RenderResult *result,
                  ResponseCopy *rendered)
{
    response_copy_free(page->copy);
    page->copy = rendered;
    page->facts.rendered = true;
    if (result->destination) {
        page->facts.navigation = page->navigation = g_strdup(result->destination);
        page->facts.script_links = "1";
    } else {
        judge_absence(rendering, page, result);
    }
}

void rendering_finish(Rendering *rendering, RenderTask *task, const RenderResult *result)
{
    HeldPage *page = (HeldPage *)task;
    g_autoptr(ResponseCopy) rendered =
        result->html.data ? response_copy_of_rendered(task->response, result->html) : NULL;
    if (!is_in_vain(rendering, page, result, rendered) && rendered)
        adopt(rendering, page, result, g_steal_pointer(&rendered));
    page->facts.problem = result->problem;
    if (page->facts.rendered || page->facts.problem)
        page->copy->response.render = &page->facts;
    page->copy->response.failure = result->problem ? REASON_RENDER : REASON_NONE;
    g_queue_push_tail(&rendering->finished, page);
}

void rendering_put_back(Rendering *rendering, RenderTask *task, bool is_suspect)
{
    task->deaths += is_suspect;
    if (task->deaths < MAX_DEATHS)
        g_queue_push_head(&rendering->waiting, task);
    else
        rendering_finish(rendering, task, &(RenderResult){.problem = "it ended the browser twice"});
}

bool rendering_has_finished(const Rendering *rendering)
{
    return rendering->finished.length > 0;
}

const Request *rendering_take_finished(Rendering *rendering, Response *response)
{
    const HeldPage *page = g_queue_pop_head(&rendering->finished);
    *response = page->copy->response;
    return &page->job->request;
}

void rendering_record(Rendering *rendering, Usec now, const Request *request,
                      const Response *response)
{
    rendering->crawl->now = now;
    const Job *job = job_of(request);
    HeldPage *page = g_hash_table_lookup(rendering->held, job);
    if (page->facts.rendered && !page->navigation && response->page)
        sent_page_compare(page->sent, response, response->page, &page->facts);
    url_request_record_deferred(rendering->crawl, job, response);
    intake_release(rendering->intake, job);
    g_hash_table_remove(rendering->held, job);
}

static void held_page_free(gpointer pointer)
{
    HeldPage *page = pointer;
    g_clear_pointer(&page->sent, sent_page_free);
    response_copy_free(page->copy);
    g_free(page->navigation);
    job_free(page->job);
    g_free(page);
}

static void rendering_free(void *state)
{
    Rendering *rendering = state;
    g_queue_clear(&rendering->waiting);
    g_queue_clear(&rendering->finished);
    g_hash_table_unref(rendering->held);
    g_string_free(rendering->body, TRUE);
    html_reader_free(rendering->chooser.reader);
    sampler_free(rendering->chooser.sampler);
    g_free(rendering);
}

Rendering *rendering_attach(Crawl *crawl)
{
    static const Extension hooks = {
        .free = rendering_free,
        .needs_body = needs_body,
        .defers_page = defers_page,
    };
    Rendering *rendering = g_new(Rendering, 1);
    *rendering = (Rendering){
        .crawl = crawl,
        .resources = resources_attach(crawl),
        .intake = intake_attach(crawl),
        .chooser = {crawl->settings, crawl->db, sampler_new(), html_reader_new()},
        .body = g_string_new(NULL),
        .held = g_hash_table_new_full(NULL, NULL, NULL, held_page_free),
    };
    extension_attach(crawl, &hooks, rendering);
    return rendering;
}

Resources *rendering_resources(const Rendering *rendering)
{
    return rendering->resources;
}

int64_t rendering_count(const Rendering *rendering)
{
    return rendering->count;
}
