#include "crawl/render/intake.h"

#include "crawl/pipeline/extension.h"

enum {
    /* No page is asked for while this many are held, */
    MAX_HELD = 16,
    /* nor, if all are rendered, while this many are held or on their way. */
    MAX_EXPECTED = 64,
};

struct Intake {
    Crawl *crawl;
    GQueue held;    /* of Job */
    GQueue stopped; /* the names of hosts that may_start() has refused */
};

static bool would_use_up_budget(const Intake *intake, const Host *host)
{
    const Crawl *crawl = intake->crawl;
    int64_t held = 0;
    int64_t held_here = 0;
    for (const GList *each = intake->held.head; each; each = each->next) {
        const Job *job = each->data;
        held += job->spends_budget;
        held_here += job->spends_budget && job->host == host;
    }
    const int64_t in_all = crawl->totals.pages + crawl->in_flight.pages + held;
    const int64_t here = host->pages + host->pages_in_flight + held_here;
    return (held > 0 && in_all >= crawl->settings->max_pages) ||
           (held_here > 0 && here >= crawl->settings->max_pages_per_host);
}

static bool has_room(const Intake *intake, const Host *host)
{
    const Crawl *crawl = intake->crawl;
    const guint held = intake->held.length;
    const int64_t coming = crawl->settings->render == RENDER_ALWAYS ? crawl->in_flight.pages : 0;
    return held < MAX_HELD && held + coming < MAX_EXPECTED && !would_use_up_budget(intake, host);
}

/* An auxiliary request always may, since a page in the browser may be waiting for it. */
static bool may_start(void *state, Host *host, G_GNUC_UNUSED const AddressList *addresses)
{
    Intake *intake = state;
    if (!g_queue_is_empty(&host->auxiliary) || has_room(intake, host))
        return true;
    if (g_strcmp0(g_queue_peek_tail(&intake->stopped), host->name) != 0)
        g_queue_push_tail(&intake->stopped, g_strdup(host->name));
    return false;
}

static bool can_wake_a_host(const Intake *intake)
{
    const char *name = intake->stopped.head ? intake->stopped.head->data : NULL;
    const Host *host = name ? host_cache_find(intake->crawl->hosts, name) : NULL;
    return name && (!host || has_room(intake, host));
}

/* A held page keeps the crawl from being done, even if its host has been set aside. */
static Usec work_time(const void *state)
{
    const Intake *intake = state;
    if (can_wake_a_host(intake))
        return 0;
    return intake->held.length > 0 ? intake->crawl->now + SECONDS(1) : USEC_NEVER;
}

/* One host at a turn, since thousands may be waiting for room that one of them will take. */
static void work(void *state)
{
    Intake *intake = state;
    if (!can_wake_a_host(intake))
        return;
    g_autofree char *name = g_queue_pop_head(&intake->stopped);
    Host *host = host_cache_find(intake->crawl->hosts, name);
    if (host)
        host_cache_wake(intake->crawl->hosts, host);
}

static void intake_free(void *state)
{
    Intake *intake = state;
    g_queue_clear(&intake->held);
    g_queue_clear_full(&intake->stopped, g_free);
    g_free(intake);
}

Intake *intake_attach(Crawl *crawl)
{
    static const Extension hooks = {
        .free = intake_free, .work_time = work_time, .work = work, .may_start = may_start};
    Intake *intake = g_new(Intake, 1);
    *intake = (Intake){.crawl = crawl};
    extension_attach(crawl, &hooks, intake);
    return intake;
}

void intake_hold(Intake *intake, Job *job)
{
    g_queue_push_tail(&intake->held, job);
}

void intake_release(Intake *intake, const Job *job)
{
    g_queue_remove(&intake->held, job);
}
