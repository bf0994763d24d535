#include "run/render/tab.h"

#include "run/render/tab_requests.h"
#include "web/route.h"

/* The page's own clock runs this long. It jumps from timer to timer, and stands still while a
 * request is under way. */
#define VIRTUAL_MILLISECONDS 5000
/* Real time, without the waits for its requests. A shorter --timeout takes its place. */
#define MAX_WORK_TIME SECONDS(20)
#define MAX_OPENING_TIME SECONDS(60)

enum {
    /* A tab's process grows with every page. */
    PAGES_A_TAB = 200,
    /* After this many tasks in a row the page's clock moves on, though more are queued. */
    MAX_TASKS_AT_ONCE = 1000,
};

static const unsigned char prepare_script[] = {
#include "run/render/prepare.js.inc"
};
static const unsigned char serialize_script[] = {
#include "run/render/serialize.js.inc"
};

typedef void Step(Tab *tab, const json_t *result);

struct Tab {
    DevTools *devtools;
    Rendering *rendering;
    const Settings *settings;

    char *context; /* these three are NULL while it is closed */
    char *session;
    char *origin;
    unsigned pages;

    RenderTask *task;
    TabRequests requests;
    Usec started_at;
    bool is_opening;
    bool is_running;
    json_int_t awaited; /* the reply that `next` goes on from */
    Step *next;
};

static void tell(const Tab *tab, const char *method, json_t *params)
{
    devtools_send(tab->devtools, tab->session, method, params);
}

static void ask(Tab *tab, const char *method, json_t *params, Step *next)
{
    tab->awaited = devtools_send(tab->devtools, tab->session, method, params);
    tab->next = next;
}

static void close_tab(Tab *tab)
{
    tab_requests_reset(&tab->requests);
    tab->requests.session = NULL;
    g_clear_pointer(&tab->session, g_free);
    if (tab->context)
        tell(tab, "Target.disposeBrowserContext",
             json_pack("{ss}", "browserContextId", tab->context));
    g_clear_pointer(&tab->context, g_free);
    g_clear_pointer(&tab->origin, g_free);
    tab->pages = 0;
}

static void finish(Tab *tab, const RenderResult *result)
{
    tab->awaited = 0;
    tab->is_running = tab->is_opening = false;
    rendering_finish(tab->rendering, g_steal_pointer(&tab->task), result);
    tab_requests_reset(&tab->requests);
}

static void fail(Tab *tab, const char *problem)
{
    close_tab(tab);
    finish(tab, &(RenderResult){.problem = problem});
}

/* The page's scripts can tamper with the serializer, so nothing in its value is taken on trust. */
static void take_document(Tab *tab, const json_t *reply)
{
    const json_t *value = json_object_get(json_object_get(reply, "result"), "value");
    const json_t *html = json_object_get(value, "html");
    const char *destination = devtools_text(value, "destination");
    const RenderResult result = {
        .html = {json_string_value(html), json_string_length(html)},
        .destination = destination[0] ? destination : NULL,
        .says_not_found = json_is_true(json_object_get(value, "saysNotFound")),
        .data_status = tab->requests.data_status,
        .problem = destination[0] ? NULL : tab->requests.problem,
    };
    if (json_is_null(html) || result.html.length > (size_t)tab->settings->max_size)
        fail(tab, "its document outgrew --max-size");
    else if (!result.html.data)
        fail(tab, "its document could not be read");
    else
        finish(tab, &result);
}

static void ask_for_document(Tab *tab)
{
    const char *navigation = tab->requests.navigation;
    json_t *values = json_pack("[s s I]", tab->task->url->text.data, navigation ? navigation : "",
                               (json_int_t)tab->settings->max_size);
    char *arguments = json_dumps(values, JSON_COMPACT);
    g_autofree char *call = g_strdup_printf("(%s)(...%s)", (const char *)serialize_script,
                                            arguments ? arguments : "[]");
    free(arguments);
    json_decref(values);
    tab->is_running = false;
    ask(tab, "Runtime.evaluate", json_pack("{ss sb}", "expression", call, "returnByValue", true),
        take_document);
}

static void run_page(Tab *tab)
{
    tab->is_running = true;
    tell(tab, "Emulation.setVirtualTimePolicy",
         json_pack("{ss si si}", "policy", "pauseIfNetworkFetchesPending", "budget",
                   VIRTUAL_MILLISECONDS, "maxVirtualTimeTaskStarvationCount", MAX_TASKS_AT_ONCE));
}

static void check_navigation(Tab *tab, const json_t *result)
{
    if (json_object_get(result, "errorText"))
        fail(tab, "the browser would not load it");
}

static void navigate(Tab *tab, G_GNUC_UNUSED const json_t *result)
{
    tab->pages++;
    tab->is_opening = false;
    tab->started_at = clock_now();
    tab->requests.task = tab->task;
    ask(tab, "Page.navigate", json_pack("{ss}", "url", tab->task->url->text.data),
        check_navigation);
}

/* From /#/a to /#/b the browser would keep the document, with all that the last page did to it. */
static void reuse(Tab *tab)
{
    if (route_of(tab->task->url->text).data)
        ask(tab, "Page.navigate", json_pack("{ss}", "url", "about:blank"), navigate);
    else
        navigate(tab, NULL);
}

static void set_up(Tab *tab, const json_t *result)
{
    tab->requests.session = tab->session = g_strdup(devtools_text(result, "sessionId"));
    tell(tab, "Fetch.enable", NULL);
    tell(tab, "Page.enable", NULL);
    tell(tab, "Page.addScriptToEvaluateOnNewDocument",
         json_pack("{ss}", "source", (const char *)prepare_script));
    ask(tab, "Emulation.setVirtualTimePolicy", json_pack("{ss}", "policy", "pause"), navigate);
}

static void attach(Tab *tab, const json_t *result)
{
    ask(tab, "Target.attachToTarget",
        json_pack("{ss sb}", "targetId", devtools_text(result, "targetId"), "flatten", true),
        set_up);
}

static void create_target(Tab *tab, const json_t *result)
{
    tab->context = g_strdup(devtools_text(result, "browserContextId"));
    ask(tab, "Target.createTarget",
        json_pack("{ss ss si si}", "url", "about:blank", "browserContextId", tab->context, "width",
                  1280, "height", 720),
        attach);
}

void tab_render(Tab *tab, RenderTask *task)
{
    tab->task = task;
    tab->started_at = clock_now();
    if (tab_is_at(tab, task->url) && tab->pages < PAGES_A_TAB) {
        reuse(tab);
        return;
    }
    close_tab(tab);
    tab->origin = span_dup(task->url->origin);
    tab->is_opening = true;
    ask(tab, "Target.createBrowserContext", NULL, create_target);
}

static void handle_crash(Tab *tab)
{
    if (tab->task)
        fail(tab, "it crashed its tab, or ran out of memory");
    else
        close_tab(tab);
}

static bool is_our_document(const Tab *tab, const json_t *params)
{
    return tab->requests.has_document && !tab->is_running && tab->next == check_navigation &&
           !json_object_get(json_object_get(params, "frame"), "parentId");
}

static void handle_event(Tab *tab, const char *name, const json_t *params)
{
    if (g_str_equal(name, "Fetch.requestPaused"))
        tab_requests_handle(&tab->requests, params);
    else if (g_str_equal(name, "Page.frameNavigated") && is_our_document(tab, params))
        run_page(tab);
    else if (g_str_equal(name, "Emulation.virtualTimeBudgetExpired") && tab->is_running)
        ask_for_document(tab);
    else if (g_str_equal(name, "Inspector.targetCrashed"))
        handle_crash(tab);
}

void tab_handle(Tab *tab, const json_t *message)
{
    const json_int_t id = json_integer_value(json_object_get(message, "id"));
    const json_t *result = json_object_get(message, "result");
    if (id == 0 && tab->session && g_str_equal(devtools_text(message, "sessionId"), tab->session))
        handle_event(tab, devtools_text(message, "method"), json_object_get(message, "params"));
    else if (id != 0 && id == tab->awaited && result)
        tab->next(tab, result);
    else if (id != 0 && id == tab->awaited)
        fail(tab, "the browser refused a command");
}

Usec tab_deadline(const Tab *tab)
{
    if (!tab->task)
        return USEC_NEVER;
    if (tab->is_opening)
        return tab->started_at + MAX_OPENING_TIME;
    const TabRequests *requests = &tab->requests;
    const Usec timeout = tab->settings->timeout;
    /* Its requests take turns with those of another tab. */
    if (requests->waiting.length > 0)
        return requests->waiting_since + 2 * (timeout + requests->pacing) - requests->waited;
    return tab->started_at + MIN(timeout, MAX_WORK_TIME) + requests->waited;
}

bool tab_check_time(Tab *tab, Usec now)
{
    if (now < tab_deadline(tab))
        return true;
    if (tab->is_opening)
        return false;
    if (tab_is_waiting(tab))
        tab_requests_cut_off(&tab->requests);
    else
        fail(tab, "it took too long");
    return true;
}

Tab *tab_new(DevTools *devtools, Rendering *rendering, const Settings *settings)
{
    Tab *tab = g_new(Tab, 1);
    *tab = (Tab){
        .devtools = devtools,
        .rendering = rendering,
        .settings = settings,
        .requests = {.devtools = devtools, .resources = rendering_resources(rendering)},
    };
    return tab;
}

RenderTask *tab_free(Tab *tab)
{
    RenderTask *task = tab->task;
    close_tab(tab);
    g_free(tab);
    return task;
}

const RenderTask *tab_task(const Tab *tab)
{
    return tab->task;
}

bool tab_is_waiting(const Tab *tab)
{
    return tab->requests.waiting.length > 0;
}

bool tab_is_at(const Tab *tab, const Url *url)
{
    return tab->origin && span_equal(span_of(tab->origin), url->origin);
}

Usec tab_last_used(const Tab *tab)
{
    return tab->started_at;
}
