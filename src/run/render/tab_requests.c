#include "run/render/tab_requests.h"

#include "base/units.h"
#include "run/render/interception.h"
#include "web/judgement.h"

enum {
    MAX_ASKED = 1000,
    MAX_SENT = 200, /* of those, the ones that the cache could not serve */
};

#define MAX_BYTES ((size_t)MEBIBYTES(64))

typedef struct {
    TabRequests *requests;
    char *id;
    bool is_code;
    bool is_missed; /* the page counts as incomplete without it */
} Waiting;

static void fulfil(const TabRequests *requests, json_t *params)
{
    devtools_send(requests->devtools, requests->session, "Fetch.fulfillRequest", params);
}

/* Any other reason would replace the page by an error page, if the request is a navigation. */
static void refuse(const TabRequests *requests, const char *id)
{
    devtools_send(requests->devtools, requests->session, "Fetch.failRequest",
                  json_pack("{ss ss}", "requestId", id, "errorReason", "Aborted"));
}

static void waiting_free(Waiting *waiting)
{
    g_free(waiting->id);
    g_free(waiting);
}

static void on_resource(const Response *response, void *asker)
{
    Waiting *waiting = asker;
    TabRequests *requests = waiting->requests;
    requests->bytes += response ? response->body.length : 0;
    if (requests->bytes > MAX_BYTES)
        requests->problem = "it loads too much";
    else if (!response && waiting->is_missed)
        requests->problem = "a script or data of its own was forbidden or failed";
    else if (waiting->is_missed && !waiting->is_code &&
             judgement_of(response->status, REASON_NONE) == JUDGEMENT_GONE)
        requests->data_status = response->status;
    if (response && requests->bytes <= MAX_BYTES)
        fulfil(requests, interception_resource(waiting->id, response, waiting->is_code));
    else
        refuse(requests, waiting->id);

    g_queue_remove(&requests->waiting, waiting);
    if (requests->waiting.length == 0)
        requests->waited += clock_now() - requests->waiting_since;
    waiting_free(waiting);
}

static void hand_over(TabRequests *requests, const char *id, const ResourceRequest *request)
{
    const Usec now = clock_now();
    Waiting *waiting = g_new(Waiting, 1);
    *waiting =
        (Waiting){requests, g_strdup(id), request->is_code, resource_is_of_the_site(request)};
    if (requests->waiting.length == 0)
        requests->waiting_since = now;
    g_queue_push_tail(&requests->waiting, waiting);
    const ResourceCost cost =
        resources_get(requests->resources, now, request, on_resource, waiting);
    requests->sent += cost.is_sent;
    requests->pacing += cost.delay;
}

/* False if it is to be refused. */
static bool ask_for_resource(TabRequests *requests, const json_t *paused, Wish wish)
{
    if (++requests->asked > MAX_ASKED || requests->sent >= MAX_SENT) {
        requests->problem = "it makes too many requests";
        return false;
    }
    const json_t *asked = json_object_get(paused, "request");
    const bool is_post = g_str_equal(devtools_text(asked, "method"), "POST");
    g_auto(GStrv) headers = interception_headers(paused);
    g_autoptr(GString) buffer = g_string_new(NULL);
    ResourceRequest request = {
        .page = requests->task->url,
        .is_code = wish == WANTS_CODE,
        .is_preflight = wish == WANTS_LEAVE_TO_POST,
        .headers = headers,
        .post = is_post ? devtools_text(asked, "postData") : NULL,
    };
    /* DevTools leaves out a body that is not text. */
    const bool lacks_body =
        json_is_true(json_object_get(asked, "hasPostData")) && !json_object_get(asked, "postData");
    if (requests->is_cut_off || requests->bytes > MAX_BYTES || lacks_body ||
        !url_parse(span_of(devtools_text(asked, "url")), NULL, NULL, buffer, &request.url) ||
        resource_is_no_data(&request))
        return false;
    hand_over(requests, devtools_text(paused, "requestId"), &request);
    return true;
}

/* A page that reloads itself goes nowhere. */
static void note_navigation(TabRequests *requests, const json_t *paused)
{
    const json_t *asked = json_object_get(paused, "request");
    g_autofree char *target =
        g_strconcat(devtools_text(asked, "url"), devtools_text(asked, "urlFragment"), NULL);
    if (!requests->navigation && !span_equal(span_of(target), requests->task->url->text))
        requests->navigation = g_steal_pointer(&target);
}

/* False if it is to be refused. What comes before the document is from the tab's last page. */
static bool serve(TabRequests *requests, const json_t *paused)
{
    const RenderTask *task = requests->task;
    const Wish wish = interception_wish(paused);
    if (!task || wish == WANTS_NOTHING_NEEDED ||
        (!requests->has_document && wish != WANTS_DOCUMENT))
        return false;
    if (wish == WANTS_CODE || wish == WANTS_DATA || wish == WANTS_LEAVE_TO_POST)
        return ask_for_resource(requests, paused, wish);
    if (wish == WANTS_LEAVE_TO_GET) {
        fulfil(requests, interception_preflight(paused));
        return true;
    }
    if (requests->has_document) {
        note_navigation(requests, paused);
        return false;
    }
    requests->has_document = true;
    const char *id = devtools_text(paused, "requestId");
    fulfil(requests, interception_document(id, task->response, task->charset));
    return true;
}

void tab_requests_handle(TabRequests *requests, const json_t *paused)
{
    if (!serve(requests, paused))
        refuse(requests, devtools_text(paused, "requestId"));
}

void tab_requests_cut_off(TabRequests *requests)
{
    requests->is_cut_off = true;
    for (Waiting *waiting; (waiting = g_queue_peek_head(&requests->waiting));) {
        resources_forget(requests->resources, waiting);
        on_resource(NULL, waiting);
    }
}

void tab_requests_reset(TabRequests *requests)
{
    tab_requests_cut_off(requests);
    g_free(requests->navigation);
    *requests = (TabRequests){.devtools = requests->devtools,
                              .session = requests->session,
                              .resources = requests->resources};
}
