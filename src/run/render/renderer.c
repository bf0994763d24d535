#include "run/render/renderer.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "crawl/read_ahead.h"
#include "net/browser_process.h"
#include "run/parser/hard_pages.h"
#include "run/render/tab.h"

#define MAX_IDLE_TIME MINUTES(5)

enum {
    /* Most of them wait for paced requests, each at its own site. */
    TABS = 8,
    MAX_WORKING_TABS = 2,
    MAX_TABS_AN_ORIGIN = 2,
    /* JSON may spell a character in six bytes. */
    JSON_GROWTH = 6,
    /* A browser that dies this often in a row, without a reply, is not going to start. */
    MAX_FALSE_STARTS = 2,
};

struct Renderer {
    struct event_base *base;
    const Settings *settings;
    char *program;
    const char *user_agent;
    Crawl *crawl;
    Rendering *rendering;
    HardPages *hard_pages;

    BrowserProcess *browser; /* with the next two, NULL while none runs */
    DevTools *devtools;
    Tab *tabs[TABS];
    unsigned false_starts;
};

Renderer *renderer_new(struct event_base *base, const Settings *settings, const char *named,
                       const char *user_agent, GError **error)
{
    char *program = browser_find(named, error);
    if (!program)
        return NULL;
    if (!browser_has_sandbox())
        log_warning("Chromium's sandbox cannot start as root, so pages are rendered without it");
    Renderer *renderer = g_new(Renderer, 1);
    *renderer = (Renderer){
        .base = base, .settings = settings, .program = program, .user_agent = user_agent};
    return renderer;
}

static HtmlTask reading_task(const Response *response, void *user)
{
    const Renderer *renderer = user;
    return crawl_reading_task(renderer->crawl, response);
}

static void record(const Request *request, const Response *response, void *user)
{
    const Renderer *renderer = user;
    rendering_record(renderer->rendering, clock_now(), request, response);
}

void renderer_attach(Renderer *renderer, Crawl *crawl, Db *db)
{
    renderer->crawl = crawl;
    renderer->rendering = rendering_attach(crawl);
    renderer->hard_pages =
        hard_pages_new(renderer->base, db, &(HardPageCallbacks){reading_task, record, renderer});
}

/* A rendered document is parsed like any page: here if that is quick, or else in a child. */
static void read_finished_page(Renderer *renderer)
{
    Response response;
    const Request *request = rendering_take_finished(renderer->rendering, &response);
    if (crawl_read_ahead(renderer->crawl, request, &response))
        record(request, &response, renderer);
    else
        hard_pages_add(renderer->hard_pages, request, &response);
}

static void on_message(const json_t *message, void *user)
{
    Renderer *renderer = user;
    renderer->false_starts = 0;
    for (size_t i = 0; i < TABS; i++)
        tab_handle(renderer->tabs[i], message);
}

static bool start_browser(Renderer *renderer, GError **error)
{
    int channel = -1;
    renderer->browser = browser_start(renderer->program, renderer->user_agent, &channel, error);
    if (!renderer->browser)
        return false;
    renderer->false_starts++;
    const size_t max_message = (size_t)(renderer->settings->max_size * JSON_GROWTH + MEBIBYTES(16));
    renderer->devtools = devtools_new(renderer->base, channel, max_message, on_message, renderer);
    for (size_t i = 0; i < TABS; i++)
        renderer->tabs[i] = tab_new(renderer->devtools, renderer->rendering, renderer->settings);
    return true;
}

static void stop_browser(Renderer *renderer, bool may_blame_pages)
{
    for (size_t i = 0; i < TABS; i++) {
        RenderTask *task = tab_free(g_steal_pointer(&renderer->tabs[i]));
        if (task)
            rendering_put_back(renderer->rendering, task, may_blame_pages);
    }
    g_clear_pointer(&renderer->devtools, devtools_free);
    g_clear_pointer(&renderer->browser, browser_stop);
}

void renderer_free(Renderer *renderer)
{
    if (renderer->browser)
        stop_browser(renderer, false);
    g_clear_pointer(&renderer->hard_pages, hard_pages_free);
    g_free(renderer->program);
    g_free(renderer);
}

static bool browser_is_alive(const Renderer *renderer, Usec now)
{
    bool is_alive = !devtools_is_closed(renderer->devtools);
    for (size_t i = 0; i < TABS && is_alive; i++)
        is_alive = tab_check_time(renderer->tabs[i], now);
    return is_alive;
}

static bool bury_browser(Renderer *renderer, GError **error)
{
    g_autofree char *complaint = browser_complaint(renderer->browser);
    stop_browser(renderer, renderer->false_starts == 0);
    return renderer->false_starts < MAX_FALSE_STARTS ||
           error_failed(error, "%s does not start as a headless Chromium%s%s", renderer->program,
                        complaint[0] ? ": " : "", complaint);
}

/* A page that was open when a browser died runs alone, so that a second death is its own. */
static bool has_room_for(const Renderer *renderer, const RenderTask *task)
{
    unsigned busy = 0;
    unsigned working = 0;
    unsigned at_origin = 0;
    for (size_t i = 0; i < TABS && renderer->browser; i++) {
        const Tab *tab = renderer->tabs[i];
        if (!tab_task(tab))
            continue;
        if (task->deaths > 0 || tab_task(tab)->deaths > 0)
            return false;
        busy++;
        working += !tab_is_waiting(tab);
        at_origin += tab_is_at(tab, task->url);
    }
    return busy < TABS && working < MAX_WORKING_TABS && at_origin < MAX_TABS_AN_ORIGIN;
}

static bool can_take_a_page(const Renderer *renderer)
{
    const RenderTask *task = rendering_peek(renderer->rendering);
    return task && has_room_for(renderer, task);
}

/* An idle tab that shows the origin of `url` already, or else the one that has been idle longest.
 */
static Tab *choose_tab(const Renderer *renderer, const Url *url)
{
    Tab *oldest = NULL;
    for (size_t i = 0; i < TABS; i++) {
        Tab *tab = renderer->tabs[i];
        if (tab_task(tab))
            continue;
        if (tab_is_at(tab, url))
            return tab;
        if (!oldest || tab_last_used(tab) < tab_last_used(oldest))
            oldest = tab;
    }
    return oldest;
}

static bool start_page(Renderer *renderer, GError **error)
{
    RenderTask *task = rendering_next(renderer->rendering);
    if (!task)
        return true;
    if (!renderer->browser && !start_browser(renderer, error))
        return false;
    tab_render(choose_tab(renderer, task->url), task);
    return true;
}

/* recrawl --forever may have nothing to render for days. */
static bool browser_is_unused(const Renderer *renderer, Usec now)
{
    for (size_t i = 0; i < TABS; i++)
        if (tab_task(renderer->tabs[i]) || now - tab_last_used(renderer->tabs[i]) < MAX_IDLE_TIME)
            return false;
    return true;
}

bool renderer_work(Renderer *renderer, GError **error)
{
    const Usec now = clock_now();
    if (renderer->browser && !browser_is_alive(renderer, now) && !bury_browser(renderer, error))
        return false;
    if (renderer->browser && browser_is_unused(renderer, now))
        stop_browser(renderer, false);
    if (rendering_has_finished(renderer->rendering))
        read_finished_page(renderer);
    return !can_take_a_page(renderer) || start_page(renderer, error);
}

Usec renderer_wake_time(const Renderer *renderer)
{
    const bool has_work = rendering_has_finished(renderer->rendering) || can_take_a_page(renderer);
    Usec earliest = has_work ? 0 : USEC_NEVER;
    for (size_t i = 0; i < TABS && renderer->browser; i++)
        earliest = MIN(earliest, tab_deadline(renderer->tabs[i]));
    return earliest;
}

int64_t renderer_count(const Renderer *renderer)
{
    return rendering_count(renderer->rendering);
}
