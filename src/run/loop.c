#include "run/loop.h"

#include "base/error.h"
#include "base/units.h"
#include "crawl/cluster/cluster.h"
#include "crawl/read_ahead.h"
#include "net/dns.h"
#include "net/fetch.h"
#include "net/timer.h"
#include "run/archive/archive.h"
#include "run/cluster/membership.h"
#include "run/descriptors.h"
#include "run/folder/folder_seeds.h"
#include "run/heap_pages.h"
#include "run/parser/hard_pages.h"
#include "run/progress.h"
#include "run/render/renderer.h"
#include "run/stall.h"
#include "run/stop_signals.h"
#include "run/stream.h"
#include "run/websub.h"
#include "store/hosts.h"

#include <event2/event.h>
#include <time.h>

/* After this long in one turn, further responses wait until timers, signals and the commit have
 * been served. */
#define TURN_SLICE MILLISECONDS(10)
#define PROGRESS_INTERVAL MILLISECONDS(250)
/* libevent's timers stand still while the machine is suspended, so the loop wakes this often to
 * look at the clock. */
#define LONGEST_SLEEP MINUTES(1)
/* How long a signal may wait for depths to be corrected. A resume does the rest. */
#define SIGNAL_GRACE MILLISECONDS(500)
#define BODY_BUDGET ((size_t)MEBIBYTES(128))

struct Loop {
    const Settings *settings;
    char *user_agent;
    struct event_base *base;
    struct event *timer;
    StopSignals *signals;
    Fetcher *fetcher;
    Resolver *resolver;
    Uplink *uplink;
    Membership *membership; /* NULL without --cluster */
    Websub *websub;         /* NULL without --websub */
    FolderServer *folder;   /* NULL unless the site is read from disk */
    Renderer *renderer;     /* NULL without --render */
    size_t max_transfers;
    size_t transfers;

    Crawl *crawl;
    HardPages *hard_pages;
    ClusterNode *node; /* NULL without --cluster */
    Db *db;
    Archive *archive; /* NULL without --warc */
    Stream *stream;   /* NULL without --stream */
    SeedLoader *seed_loader;
    bool awaits_seeds;
    Usec deadline;
    Usec slice_end;
    Usec cpu_mark;
    Usec cpu_marked_at;
    Progress progress;
    Stall stall;
    bool never_ends;
    bool out_of_time;
};

static bool may_send(const Request *request, void *user)
{
    const Loop *loop = user;
    return !loop->membership || cluster_may_send(loop->node, clock_now(), request);
}

static void on_sent(const Request *request, void *user)
{
    const Loop *loop = user;
    crawl_sent(loop->crawl, clock_now(), request);
}

static size_t on_headers(const Request *request, const Response *response, void *user)
{
    const Loop *loop = user;
    return crawl_body_limit(loop->crawl, request, response);
}

static void on_finished(const Request *request, const Response *response, void *user)
{
    Loop *loop = user;
    const Usec now = clock_now();
    loop->transfers--;
    stall_note_response(&loop->stall, now, response, loop->transfers == 0);
    Response read = *response;
    if (crawl_read_ahead(loop->crawl, request, &read))
        crawl_finish(loop->crawl, now, request, &read);
    else
        hard_pages_add(loop->hard_pages, request, response);
    if (loop->slice_end == 0)
        loop->slice_end = now + TURN_SLICE;
    if (clock_now() >= loop->slice_end)
        event_base_loopbreak(loop->base);
}

static HtmlTask task_for_hard_page(const Response *response, void *user)
{
    const Loop *loop = user;
    return crawl_reading_task(loop->crawl, response);
}

static void on_hard_page_read(const Request *request, const Response *response, void *user)
{
    const Loop *loop = user;
    crawl_finish(loop->crawl, clock_now(), request, response);
}

static void on_resolved(const char *name, const Resolution *resolution, void *user)
{
    const Loop *loop = user;
    crawl_resolved(loop->crawl, clock_now(), name, resolution);
}

static bool is_offline(void *user)
{
    const Loop *loop = user;
    return uplink_watch(loop->uplink, clock_now());
}

static void on_seeds_readable(G_GNUC_UNUSED evutil_socket_t fd, G_GNUC_UNUSED short events,
                              void *user)
{
    Loop *loop = user;
    loop->awaits_seeds = false;
}

static bool is_proxied(const Url *url, void *user)
{
    const Loop *loop = user;
    return fetcher_uses_proxy(loop->fetcher, url);
}

/* Precise timers cost a system call a turn; coarse ones would stretch a short delay by some 4 ms.
 */
static struct event_base *base_for(const Settings *settings)
{
    struct event_config *config = event_config_new();
    if (!config)
        return NULL;
    const bool paced = settings->delay > 0 || settings->ip_delay > 0;
    event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV |
                                      (paced ? EVENT_BASE_FLAG_PRECISE_TIMER : 0));
    struct event_base *base = event_base_new_with_config(config);
    event_config_free(config);
    return base;
}

static bool connect_network(Loop *loop, GError **error)
{
    const Settings *settings = loop->settings;
    const size_t sockets = descriptors_reserve((size_t)settings->connections, error);
    if (sockets == 0)
        return false;
    loop->max_transfers = MIN(sockets, (size_t)settings->connections);
    loop->resolver = resolver_new(loop->base, settings->dns_server, on_resolved, loop, error);
    if (!loop->resolver)
        return false;
    loop->uplink = uplink_new(loop->base, loop->resolver);
    const FetchOptions options = {
        .user_agent = loop->user_agent,
        .ca_file = settings->ca_file,
        .proxy = settings->proxy,
        .dns_server = settings->dns_server,
        .timeout = settings->timeout,
        .transfers = loop->max_transfers,
        .descriptors = sockets,
        .body_budget = BODY_BUDGET,
        .uplink = loop->uplink,
        .captures = settings->warc != NULL,
    };
    const FetchCallbacks callbacks = {on_sent, on_headers, on_finished, loop, may_send};
    if (settings->folder) {
        loop->folder = folder_server_new(settings, &callbacks, error);
        if (!loop->folder)
            return false;
    }
    loop->fetcher = fetcher_new(loop->base, &options, &callbacks, error);
    /* Where there is a proxy there may be no DNS at all, and the proxy is left to resolve. */
    if (loop->fetcher && !fetcher_has_proxy(loop->fetcher))
        resolver_detect_outages(loop->resolver);
    resolver_heed_network(loop->resolver, is_offline);
    return loop->fetcher != NULL;
}

static void disconnect_network(Loop *loop)
{
    g_clear_pointer(&loop->hard_pages, hard_pages_free);
    g_clear_pointer(&loop->fetcher, fetcher_free);
    g_clear_pointer(&loop->uplink, uplink_free);
    g_clear_pointer(&loop->resolver, resolver_free);
}

Loop *loop_new(const Settings *settings, GError **error)
{
    g_autoptr(Loop) loop = g_new0(Loop, 1);
    loop->settings = settings;
    loop->user_agent = settings->contact
                           ? g_strdup_printf("%s (+%s)", settings->user_agent, settings->contact)
                           : g_strdup(settings->user_agent);
    loop->base = base_for(settings);
    if (!loop->base) {
        error_set(error, ERROR_FAILED, "cannot start the event loop: out of descriptors or memory");
        return NULL;
    }
    loop->timer = timer_new_alarm(loop->base);
    loop->signals = stop_signals_catch(loop->base);
    return connect_network(loop, error) ? g_steal_pointer(&loop) : NULL;
}

bool loop_apply_to_cluster(Loop *loop, Db *db, const GPtrArray *typed_seeds, bool fresh,
                           GError **error)
{
    loop->membership = membership_new(loop->base, loop->settings, error);
    return loop->membership && membership_apply(loop->membership, db, typed_seeds, fresh, error);
}

bool loop_listen_to_hubs(Loop *loop, const char *url, const char *place, GError **error)
{
    loop->websub = websub_new(loop->base, loop->fetcher, url, place, error);
    return loop->websub != NULL;
}

bool loop_find_browser(Loop *loop, const char *named, GError **error)
{
    loop->renderer = renderer_new(loop->base, loop->settings, named, loop->user_agent, error);
    return loop->renderer != NULL;
}

static void disconnect_all(Loop *loop)
{
    g_clear_pointer(&loop->renderer, renderer_free);
    g_clear_pointer(&loop->websub, websub_free);
    g_clear_pointer(&loop->membership, membership_free);
    /* The fetcher borrows the crawl's requests. */
    disconnect_network(loop);
}

void loop_free(Loop *loop)
{
    disconnect_all(loop);
    g_clear_pointer(&loop->crawl, crawl_free);
    g_clear_pointer(&loop->folder, folder_server_free);
    g_clear_pointer(&loop->archive, archive_close);
    g_clear_pointer(&loop->stream, stream_free);
    g_clear_pointer(&loop->signals, stop_signals_free);
    g_clear_pointer(&loop->timer, event_free);
    g_clear_pointer(&loop->base, event_base_free);
    g_free(loop->user_agent);
    g_free(loop);
}

/* Reading stops at --max-pages, since further seeds would only be skipped. A later run with a
 * larger budget reads on. */
static bool wants_seeds(const Loop *loop)
{
    return !seed_loader_is_done(loop->seed_loader) && !crawl_is_out_of_budget(loop->crawl);
}

/* A cluster node reads seeds only while it knows which hosts it owns. */
static bool can_read_seeds(const Loop *loop, Usec now)
{
    return wants_seeds(loop) && !loop->awaits_seeds &&
           (!loop->membership || cluster_is_ready(loop->node, now));
}

static bool read_seeds(Loop *loop, Usec now, GError **error)
{
    if (!can_read_seeds(loop, now))
        return true;
    if (!seed_loader_step(loop->seed_loader, loop->crawl, loop->db, now, error))
        return false;
    const int fd = seed_loader_blocked_on(loop->seed_loader);
    loop->awaits_seeds =
        fd >= 0 && event_base_once(loop->base, fd, EV_READ, on_seeds_readable, loop, NULL) == 0;
    return true;
}

static bool may_start_requests(const Loop *loop)
{
    return loop->transfers < loop->max_transfers && !hard_pages_are_backed_up(loop->hard_pages) &&
           !(loop->stream && stream_is_behind(loop->stream));
}

static void start_requests(Loop *loop)
{
    const Usec first = clock_now();
    for (Usec now = first; may_start_requests(loop) && now - first < TURN_SLICE;
         now = clock_now()) {
        const Request *request = crawl_next(loop->crawl, now);
        if (!request)
            break;
        loop->transfers++;
        if (crawl_is_on_disk(request))
            folder_server_respond(loop->folder, request);
        else
            fetcher_start(loop->fetcher, request);
    }
    for (const char *name; (name = crawl_next_name(loop->crawl));) {
        if (crawl_name_was_typed(loop->crawl, name))
            resolver_search(loop->resolver, name);
        else
            resolver_start(loop->resolver, name);
    }
}

static bool commit_if_due(Loop *loop, GError **error)
{
    const Usec now = clock_now();
    if (now < crawl_commit_time(loop->crawl))
        return db_check(loop->db, error);
    seed_loader_save(loop->seed_loader, loop->db);
    if (loop->stream)
        stream_before_commit(loop->stream);
    if (!crawl_commit(loop->crawl, now, error))
        return false;
    if (loop->stream)
        stream_after_commit(loop->stream);
    return true;
}

static Usec wake_time(const Loop *loop, Usec now)
{
    if (can_read_seeds(loop, now) || (loop->stream && stream_has_work(loop->stream)))
        return now;
    const Usec work = may_start_requests(loop) ? crawl_wake_time(loop->crawl) : USEC_NEVER;
    const bool busy = crawl_activity(loop->crawl)->active_hosts > 0;
    const Usec chore =
        MIN(crawl_commit_time(loop->crawl), now + (busy ? PROGRESS_INTERVAL : LONGEST_SLEEP));
    const Usec report = loop->membership ? membership_wake_time(loop->membership) : USEC_NEVER;
    const Usec render = loop->renderer ? renderer_wake_time(loop->renderer) : USEC_NEVER;
    return MIN(MIN(MIN(work, render), chore), MIN(report, loop->deadline));
}

static Usec cpu_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return SECONDS(time.tv_sec) + time.tv_nsec / 1000;
}

/* Returns how long the callbacks took. libevent does not say when its wait ended, but callbacks
 * never block, so their CPU time is the answer. Reading that is a system call, which turns under 2
 * ms skip. */
static Usec wait_and_handle_events(Loop *loop, Usec now)
{
    if (now - loop->cpu_marked_at > MILLISECONDS(2)) {
        loop->cpu_mark = cpu_time();
        loop->cpu_marked_at = now;
    }
    const Usec wait = wake_time(loop, now) - now;
    if (wait > 0)
        timer_set(loop->timer, now + wait, now);
    loop->slice_end = 0;
    event_base_loop(loop->base, EVLOOP_ONCE | (wait > 0 ? 0 : EVLOOP_NONBLOCK));
    const Usec elapsed = clock_now() - now;
    return elapsed > MILLISECONDS(2) ? MIN(elapsed, cpu_time() - loop->cpu_mark) : elapsed;
}

static bool is_over(Loop *loop, Usec now)
{
    if (stop_signals_caught(loop->signals))
        return now >= stop_signals_time(loop->signals) + SIGNAL_GRACE ||
               !crawl_hurry_depths(loop->crawl);
    if (loop->membership ? cluster_has_ended(loop->node)
                         : crawl_is_done(loop->crawl) && !wants_seeds(loop))
        return true;
    loop->out_of_time = now >= loop->deadline;
    return loop->out_of_time && !crawl_hurry_depths(loop->crawl);
}

static bool can_go_on(Loop *loop, Usec now, GError **error)
{
    const Activity *activity = crawl_activity(loop->crawl);
    const Surroundings surroundings = {
        .network = uplink_outage(loop->uplink),
        .dns = resolver_outage(loop->resolver),
        .awaits_names = activity->resolving > 0 && activity->resolving >= activity->active_hosts &&
                        loop->transfers == 0 && !wants_seeds(loop),
        .never_ends = loop->never_ends,
    };
    return stall_check(&loop->stall, now, &surroundings, error);
}

static bool turn_until_over(Loop *loop, GError **error)
{
    Activity *activity = crawl_activity(loop->crawl);
    Usec handling = 0;
    for (;;) {
        const Usec start = clock_now();
        if (!read_seeds(loop, start, error) ||
            (loop->renderer && !renderer_work(loop->renderer, error)))
            return false;
        crawl_work(loop->crawl, loop->renderer ? clock_now() : start);
        if (start < loop->deadline && !stop_signals_caught(loop->signals))
            start_requests(loop);
        if (!commit_if_due(loop, error) || (loop->stream && !stream_work(loop->stream, error)))
            return false;
        if (loop->membership && !membership_work(loop->membership, wants_seeds(loop), error))
            return false;

        const Usec now = clock_now();
        activity->longest_turn = MAX(activity->longest_turn, handling + now - start);
        if (is_over(loop, now))
            break;
        if (!can_go_on(loop, now, error))
            return false;
        progress_show(&loop->progress, loop->db, loop->crawl, wants_seeds(loop), now);
        handling = wait_and_handle_events(loop, now);
    }
    return true;
}

static void leave_cluster(Loop *loop)
{
    disconnect_network(loop);
    membership_leave(loop->membership);
}

/* The stream waits in the event loop, where nothing may call the stopped crawl any more. */
static bool finish_stream(Loop *loop, GError **error)
{
    if (!loop->stream)
        return true;
    disconnect_all(loop);
    return stream_finish(loop->stream, loop->signals, error);
}

bool loop_run(Loop *loop, FeatureSetup setup, SeedLoader *seed_loader, LoopEnd *end, GError **error)
{
    const Usec start = clock_now();
    setup.core.is_proxied = is_proxied;
    setup.core.user = loop;
    setup.websub = loop->websub ? websub_callback_prefix(loop->websub) : NULL;
    loop->db = setup.core.db;
    loop->seed_loader = seed_loader;
    if (loop->settings->stream)
        loop->stream = stream_new(loop->base, loop->db, loop->settings);
    loop->never_ends = setup.recrawl & RECRAWL_FOREVER;
    if (loop->settings->warc) {
        loop->archive = archive_open(loop->db, loop->settings, error);
        if (!loop->archive)
            return false;
    }
    const AddressList reached_before = hosts_some_addresses(loop->db);
    uplink_recall(loop->uplink, &reached_before);
    const Features features = features_start_crawl(&setup, start);
    loop->crawl = features.crawl;
    loop->hard_pages = hard_pages_new(
        loop->base, loop->db, &(HardPageCallbacks){task_for_hard_page, on_hard_page_read, loop});
    /* In this order, since a fork breaks up huge pages. */
    hard_pages_start_early(loop->hard_pages);
    heap_pages_prepare();
    loop->node = features.node;
    if (loop->folder)
        folder_seeds_attach(loop->crawl, loop->folder);
    if (loop->renderer)
        renderer_attach(loop->renderer, loop->crawl, loop->db);
    if (loop->archive)
        archive_attach(loop->archive, loop->crawl);
    if (loop->membership)
        membership_begin(loop->membership, loop->crawl, loop->node, db_path(loop->db));
    if (loop->websub)
        websub_begin(loop->websub, features.subscriptions);
    const Usec max_time = loop->settings->max_time;
    loop->deadline = max_time == NO_LIMIT ? USEC_NEVER : start + max_time;
    loop->progress = (Progress){
        .settings = loop->settings, .deadline = loop->deadline, .is_recrawl = setup.recrawl != 0};
    if (!commit_if_due(loop, error))
        return false;

    /* What was fetched is saved even if a list has failed. If the database has, this does nothing.
     */
    const bool ran = turn_until_over(loop, error);
    end->rendered = loop->renderer ? renderer_count(loop->renderer) : 0;
    g_clear_pointer(&loop->renderer, renderer_free);
    seed_loader_save(seed_loader, loop->db);
    if (loop->membership)
        leave_cluster(loop);
    const bool saved = crawl_stop(loop->crawl, clock_now(), ran ? error : NULL);

    /* Whatever ended the run, the pages that it saved are printed. */
    const bool is_whole = saved && finish_stream(loop, ran ? error : NULL) && ran;

    end->out_of_time = loop->out_of_time;
    end->signal = stop_signals_caught(loop->signals);
    end->requests = crawl_activity(loop->crawl)->run_requests;
    end->hosts_left_to_proxy = crawl_hosts_left_to_proxy(loop->crawl);
    end->duration = clock_now() - start;
    return is_whole;
}
