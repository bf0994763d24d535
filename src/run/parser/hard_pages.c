#include "run/parser/hard_pages.h"

#include "net/timer.h"
#include "run/parser/child.h"
#include "run/parser/held_queue.h"

#define MAX_HELD_BYTES ((size_t)256 << 20)
/* A child keeps the crawler's memory as it was at the fork, so a late one is ended when idle. */
#define IDLE_TIME SECONDS(2)

struct HardPages {
    struct event_base *base;
    HardPageCallbacks callbacks;
    HeldQueue *held;
    ParserChild *child; /* or NULL */
    bool child_is_early;
    struct event *timer;
    unsigned deaths; /* of children, on the first page */
};

static void deliver_first(HardPages *pages, const HtmlPage *page)
{
    const Request *request = NULL;
    Response *response = held_queue_first(pages->held, &request);
    response->page = page;
    pages->callbacks.ready(request, response, pages->callbacks.user);
    held_queue_drop_first(pages->held);
    pages->deaths = 0;
    timer_set(pages->timer, held_queue_count(pages->held) > 0 ? 0 : IDLE_TIME, 0);
}

static void on_done(const HtmlPage *page, void *user)
{
    HardPages *pages = user;
    if (page) {
        deliver_first(pages, page);
        return;
    }
    g_clear_pointer(&pages->child, parser_child_free);
    pages->child_is_early = false;
    pages->deaths++;
    timer_set(pages->timer, 0, 0);
}

/* A page that has killed one child goes to the next without gumbo. If that dies too, or none can be
 * started, the skimmer reads it here. */
static void read_first(HardPages *pages)
{
    const Request *request = NULL;
    const Response *response = held_queue_first(pages->held, &request);
    HtmlTask task = pages->callbacks.task(response, pages->callbacks.user);
    if (!pages->child && pages->deaths < 2)
        pages->child = parser_child_start(pages->base, on_done, pages);
    task.options.effort = pages->child && pages->deaths == 0 ? HTML_USE_GUMBO : HTML_GUESS;
    task.options.gumbo_only &= task.options.effort == HTML_USE_GUMBO;
    if (pages->child) {
        parser_child_ask(pages->child, &task);
        return;
    }
    /* The page may point into the body, which `ready` may overwrite. */
    g_autoptr(GString) body = g_string_new_len(task.body.data, (gssize)task.body.length);
    g_autoptr(HtmlReader) reader = html_reader_new();
    deliver_first(pages, html_read(reader, bytes_padded(body), &task.options));
}

static void on_timer(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short events, void *user)
{
    HardPages *pages = user;
    if (held_queue_count(pages->held) > 0)
        read_first(pages);
    else if (!pages->child_is_early)
        g_clear_pointer(&pages->child, parser_child_free);
}

HardPages *hard_pages_new(struct event_base *base, Db *db, const HardPageCallbacks *callbacks)
{
    HardPages *pages = g_new(HardPages, 1);
    *pages = (HardPages){
        .base = base,
        .callbacks = *callbacks,
        .held = held_queue_new(db),
        .timer = evtimer_new(base, on_timer, pages),
    };
    return pages;
}

void hard_pages_free(HardPages *pages)
{
    g_clear_pointer(&pages->child, parser_child_free);
    event_free(pages->timer);
    held_queue_free(pages->held);
    g_free(pages);
}

void hard_pages_start_early(HardPages *pages)
{
    if (!pages->child)
        pages->child = parser_child_start(pages->base, on_done, pages);
    pages->child_is_early = true;
}

void hard_pages_add(HardPages *pages, const Request *request, const Response *response)
{
    held_queue_add(pages->held, request, response);
    if (held_queue_count(pages->held) == 1)
        timer_set(pages->timer, 0, 0);
}

bool hard_pages_are_backed_up(const HardPages *pages)
{
    return held_queue_bytes(pages->held) > MAX_HELD_BYTES;
}
