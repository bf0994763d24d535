/* Runs the transfers. A request is queued, then running, then perhaps held while blame.c looks
 * into its failure; then its transfer is reusable again.
 *
 * Sockets, timers and new requests only mark work to do. It is all done in on_work(), a slice of
 * each kind in a turn of the loop, however much has piled up. */
#include "net/fetch.h"

#include "base/error.h"
#include "net/blame.h"
#include "net/http2.h"
#include "net/timer.h"
#include "net/transfer.h"

enum {
    /* A TLS handshake takes milliseconds of CPU, most of them a round trip after its start. With
     * more than this under way they would time out in our own queue. */
    HANDSHAKES_MAX = 512,
    /* An idle TLS connection holds some 60 KB, ten times a plain one, so fewer are kept. */
    IDLE_TLS_MAX = 4000,
    /* After a read of this size there is likely more. Reading on at once ends bodies one by one,
     * which takes far less memory than advancing thousands together. */
    FULL_READ_BYTES = 6 * 1024,
    READS_IN_A_ROW_MAX = 32,
};

/* A handshake older than this is waiting for a dead host, not for the CPU, and no longer counts. */
#define HANDSHAKE_TIME SECONDS(1)

struct Fetcher {
    TransferShared shared;
    char *user_agent;
    CURLM *multi;
    Pools *pools;
    struct event *work;
    Usec curl_due;
    bool working;
    bool has_backlog; /* finish_and_resume() ran out of time */

    /* Separate queues, so that plain requests do not wait for TLS handshakes. */
    GQueue queued_http;
    GQueue queued_https;
    bool https_is_next;
    GQueue running;
    Blame blame;
    GQueue reusable;
    GQueue handshakes; /* https transfers that have lately had to connect, oldest first */
    GPtrArray *between_addresses; /* handles: see try_next_addresses() */
};

static int on_curl_socket(CURL *handle, curl_socket_t fd, int what, void *user,
                          void *assigned G_GNUC_UNUSED)
{
    const Fetcher *fetcher = user;
    const bool reads = what == CURL_POLL_IN || what == CURL_POLL_INOUT;
    const bool writes = what == CURL_POLL_OUT || what == CURL_POLL_INOUT;
    sockets_want(fetcher->shared.sockets, fd,
                 (short)((reads ? EV_READ : 0) | (writes ? EV_WRITE : 0)));
    const Transfer *transfer = what == CURL_POLL_REMOVE ? transfer_of(handle) : NULL;
    if (transfer && transfer_may_try_another_address(transfer))
        g_ptr_array_add(fetcher->between_addresses, handle);
    return 0;
}

static int on_curl_timer(CURLM *multi G_GNUC_UNUSED, long milliseconds, void *user)
{
    Fetcher *fetcher = user;
    fetcher->curl_due = milliseconds < 0 ? USEC_NEVER : clock_now() + MILLISECONDS(milliseconds);
    return 0;
}

static GQueue *queue_for(Fetcher *fetcher, const Request *request)
{
    return request->url.https ? &fetcher->queued_https : &fetcher->queued_http;
}

static void end_handshake(Fetcher *fetcher, Transfer *transfer)
{
    if (transfer->handshake_link.data)
        g_queue_unlink(&fetcher->handshakes, &transfer->handshake_link);
    transfer->handshake_link.data = NULL;
}

static void stop_running(Fetcher *fetcher, Transfer *transfer, Usec now)
{
    curl_multi_remove_handle(fetcher->multi, transfer->easy.handle);
    pools_leave(fetcher->pools, transfer->pool, transfer->easy.handle, now);
    end_handshake(fetcher, transfer);
    g_queue_unlink(&fetcher->running, &transfer->link);
}

static void deliver(Fetcher *fetcher, Transfer *transfer, const Response *response)
{
    const FetchCallbacks *callbacks = &fetcher->shared.callbacks;
    callbacks->finished(transfer->request, response, callbacks->user);
    transfer_reset(transfer);
    g_queue_push_head_link(&fetcher->reusable, &transfer->link);
}

/* Newer libcurls write to a recently used connection without checking it, and that write may fail.
 */
static bool wrote_nothing(const Transfer *transfer)
{
    long bytes = 0;
    curl_easy_getinfo(transfer->easy.handle, CURLINFO_REQUEST_SIZE, &bytes);
    return bytes == 0;
}

static bool should_try_again(const Transfer *transfer)
{
    const Stop stop = transfer->attempt.stop;
    return stop == STOP_NO_SOCKET || stop == STOP_STALE_ADDRESS ||
           (stop == STOP_DEAD_CONNECTION &&
            (transfer->request->unpaced || wrote_nothing(transfer)));
}

static void try_again(Fetcher *fetcher, Transfer *transfer)
{
    if (transfer->attempt.stop == STOP_NO_SOCKET)
        fetcher->shared.short_of_sockets = true;
    else
        transfer->needs_new_connection = true;
    transfer_reset(transfer);
    g_queue_push_head_link(queue_for(fetcher, transfer->request), &transfer->link);
}

static void conclude(Fetcher *fetcher, Transfer *transfer)
{
    const Response response = transfer_response(transfer);
    /* We ran out of descriptors or ports, so free some that idle connections hold. */
    if (response.our_fault)
        pools_release_oldest(fetcher->pools);
    deliver(fetcher, transfer, &response);
}

static void finish(Fetcher *fetcher, Transfer *transfer, CURLcode result)
{
    const Usec now = clock_now();
    stop_running(fetcher, transfer, now);
    transfer_end(transfer, result, now);
    /* The caller makes the request again, since only it knows the host's pace. */
    if (http2_note_outcome(fetcher->shared.http2_hosts, transfer))
        transfer->attempt.excuse = "the server wants HTTP/2";
    if (should_try_again(transfer))
        try_again(fetcher, transfer);
    else if (!blame_hold(&fetcher->blame, transfer))
        conclude(fetcher, transfer);
}

/* False if there was none. */
static bool finish_one_completed(Fetcher *fetcher)
{
    int left = 0;
    const CURLMsg *message = curl_multi_info_read(fetcher->multi, &left);
    if (message && message->msg == CURLMSG_DONE)
        finish(fetcher, transfer_of(message->easy_handle), message->data.result);
    return message != NULL;
}

/* False if no waiting body could be given room. */
static bool resume_one_waiting(Fetcher *fetcher)
{
    Body *body = fetcher->shared.paused > 0 ? body_budget_next(fetcher->shared.budget) : NULL;
    if (!body)
        return false;
    Transfer *transfer = HEAP_OWNER(body, Transfer, body);
    if (!transfer_resume(transfer, clock_now()))
        finish(fetcher, transfer, CURLE_WRITE_ERROR);
    return true;
}

/* One call into libcurl may complete a dozen huge bodies, too many for one turn. */
static void finish_and_resume(Fetcher *fetcher)
{
    Usec until = 0;
    fetcher->has_backlog = false;
    while (!fetcher->has_backlog &&
           (finish_one_completed(fetcher) || resume_one_waiting(fetcher))) {
        const Usec now = clock_now();
        until = until ? until : now + WORK_SLICE;
        fetcher->has_backlog = now >= until;
    }
}

/* When connecting to an address fails, libcurl 7.88 does not try the next until one of its timers
 * fires, which may take ten seconds. Pausing and resuming the transfer makes one fire at once. */
static void try_next_addresses(Fetcher *fetcher)
{
    /* In libcurl 8 a pause drops the socket, which lists the handle again. */
    const guint count = fetcher->between_addresses->len;
    for (guint i = 0; i < count; i++) {
        CURL *handle = g_ptr_array_index(fetcher->between_addresses, i);
        curl_easy_pause(handle, CURLPAUSE_RECV);
        curl_easy_pause(handle, CURLPAUSE_CONT);
    }
}

static void run_curl(Fetcher *fetcher, curl_socket_t fd, int what)
{
    int running = 0;
    g_ptr_array_set_size(fetcher->between_addresses, 0);
    curl_multi_socket_action(fetcher->multi, fd, what, &running);
    try_next_addresses(fetcher);
    finish_and_resume(fetcher);
}

static void serve_unwanted(Fetcher *fetcher, int fd)
{
    /* While any transfer is paused, this socket may be its own, and must not be closed as idle. */
    if (fetcher->shared.paused > 0)
        sockets_ignore(fetcher->shared.sockets, fd);
    else
        sockets_hang_up(fetcher->shared.sockets, fd);
}

static void serve_wanted(Fetcher *fetcher, const ReadySocket *ready)
{
    TransferShared *shared = &fetcher->shared;
    const int what = (ready->events & EV_READ ? CURL_CSELECT_IN : 0) |
                     (ready->events & EV_WRITE ? CURL_CSELECT_OUT : 0);
    shared->arrival = ready->since;
    for (int reads = 0; reads < READS_IN_A_ROW_MAX && !fetcher->has_backlog; reads++) {
        const size_t before = shared->received;
        run_curl(fetcher, ready->fd, what);
        if (shared->received - before < FULL_READ_BYTES ||
            !sockets_wanted(shared->sockets, ready->fd))
            break;
    }
    shared->arrival = 0;
}

static bool serve_socket(Fetcher *fetcher, Usec now G_GNUC_UNUSED)
{
    ReadySocket ready;
    if (!sockets_next_ready(fetcher->shared.sockets, &ready))
        return false;
    if (sockets_wanted(fetcher->shared.sockets, ready.fd))
        serve_wanted(fetcher, &ready);
    else
        serve_unwanted(fetcher, ready.fd);
    return true;
}

static bool serve_timer(Fetcher *fetcher, Usec now)
{
    if (fetcher->curl_due <= now) {
        fetcher->curl_due = USEC_NEVER;
        run_curl(fetcher, CURL_SOCKET_TIMEOUT, 0);
    } else if (heap_first_key(&fetcher->shared.deadlines) <= now) {
        Transfer *late = HEAP_OWNER(heap_first(&fetcher->shared.deadlines), Transfer, deadline);
        late->attempt.stop = STOP_TIMEOUT;
        finish(fetcher, late, CURLE_OPERATION_TIMEDOUT);
        finish_and_resume(fetcher);
    } else if (pools_stale_time(fetcher->pools) <= now) {
        pools_release_oldest(fetcher->pools);
    } else {
        return false;
    }
    return true;
}

static bool conclude_one_held(Fetcher *fetcher, Usec now)
{
    Transfer *transfer = blame_next(&fetcher->blame, now);
    if (!transfer)
        return false;
    conclude(fetcher, transfer);
    finish_and_resume(fetcher);
    return true;
}

/* libcurl holds a buffer for each running transfer, and a second for each paused one. */
static size_t receive_buffer_bytes(size_t running)
{
    if (running < 256)
        return (size_t)120 * 1024; /* just under where malloc turns to mmap */
    if (running < 1024)
        return (size_t)32 * 1024;
    return running < 4096 ? (size_t)16 * 1024 : (size_t)8 * 1024;
}

/* Why a request cannot even be tried; or REASON_NONE. */
static Reason obstacle(const Request *request, const Proxy *proxy)
{
    if (proxy)
        return proxy->addresses.count == 0 ? REASON_PROXY : REASON_NONE;
    return request->addresses.count == 0 ? REASON_DNS : REASON_NONE;
}

static void refuse(Fetcher *fetcher, Transfer *transfer, Reason reason)
{
    const Response response = {
        .failure = reason,
        .detail = reason == REASON_PROXY ? "the proxy's name does not resolve" : NULL,
        .body = body_padded(&transfer->body),
    };
    deliver(fetcher, transfer, &response);
}

static void start(Fetcher *fetcher, Transfer *transfer, Usec now)
{
    const Request *request = transfer->request;
    const Proxy *proxy = proxies_choose(fetcher->shared.proxies, &request->url);
    if (proxy && now >= proxy->expires)
        proxies_look_up(fetcher->shared.proxies, proxy);
    if (obstacle(request, proxy) != REASON_NONE) {
        refuse(fetcher, transfer, obstacle(request, proxy));
        return;
    }
    transfer_begin(transfer, proxy, receive_buffer_bytes(fetcher->running.length), now);
    transfer->pool = pools_join(fetcher->pools, request->url.host, transfer->easy.handle);
    g_queue_push_tail_link(&fetcher->running, &transfer->link);
    if (request->url.https) {
        transfer->handshake_link.data = transfer;
        g_queue_push_tail_link(&fetcher->handshakes, &transfer->handshake_link);
    }
    const CURLMcode added = curl_multi_add_handle(fetcher->multi, transfer->easy.handle);
    g_assert(added == CURLM_OK);
    run_curl(fetcher, CURL_SOCKET_TIMEOUT, 0);
}

/* Drops the handshakes that have ended or grown old, but only when their places are needed. */
static void prune_handshakes(Fetcher *fetcher, Usec now)
{
    if (fetcher->handshakes.length < HANDSHAKES_MAX || fetcher->queued_https.length == 0)
        return;
    for (const GList *link = fetcher->handshakes.head; link;) {
        Transfer *transfer = link->data;
        link = link->next;
        if (transfer->attempt.sent_at || transfer->attempt.started_at + HANDSHAKE_TIME <= now)
            end_handshake(fetcher, transfer);
    }
}

static bool has_free_socket(const Fetcher *fetcher)
{
    return sockets_count(fetcher->shared.sockets) < fetcher->shared.options.descriptors;
}

/* False if the queued requests must wait for a running one to end. */
static bool end_socket_shortage(Fetcher *fetcher)
{
    while (!has_free_socket(fetcher))
        if (!pools_release_oldest(fetcher->pools))
            return false;
    fetcher->shared.short_of_sockets = false;
    return true;
}

/* The queue to start from, the two taking turns; or NULL. */
static GQueue *startable_queue(Fetcher *fetcher)
{
    const bool http = fetcher->queued_http.length > 0;
    const bool https =
        fetcher->queued_https.length > 0 && fetcher->handshakes.length < HANDSHAKES_MAX;
    if (https && (!http || fetcher->https_is_next))
        return &fetcher->queued_https;
    return http ? &fetcher->queued_http : NULL;
}

static bool start_one(Fetcher *fetcher, Usec now)
{
    if (fetcher->shared.short_of_sockets && !end_socket_shortage(fetcher))
        return false;
    prune_handshakes(fetcher, now);
    GQueue *queue = startable_queue(fetcher);
    if (!queue)
        return false;
    const size_t room = fetcher->shared.options.transfers + IDLE_TLS_MAX;
    if (queue == &fetcher->queued_https && sockets_count(fetcher->shared.sockets) > room)
        pools_release_oldest(fetcher->pools);
    fetcher->https_is_next = queue == &fetcher->queued_http;
    start(fetcher, g_queue_pop_head_link(queue)->data, now);
    return true;
}

/* Repeats `do_one` for one time slice. True if work may be left. Nothing is done ahead of a
 * backlog, or a transfer that is complete might be timed out. */
static bool work_a_slice(Fetcher *fetcher, bool (*do_one)(Fetcher *, Usec))
{
    Usec now = clock_now();
    for (const Usec until = now + WORK_SLICE; now < until && !fetcher->has_backlog;
         now = clock_now())
        if (!do_one(fetcher, now))
            return false;
    return true;
}

static Usec wake_time(const Fetcher *fetcher)
{
    Usec when = MIN(fetcher->curl_due, heap_first_key(&fetcher->shared.deadlines));
    when = MIN(when, pools_stale_time(fetcher->pools));
    when = MIN(when, blame_wake_time(&fetcher->blame, fetcher->running.length > 0));
    if (fetcher->queued_https.length > 0 && fetcher->handshakes.length >= HANDSHAKES_MAX &&
        !fetcher->shared.short_of_sockets) {
        const Transfer *oldest = fetcher->handshakes.head->data;
        when = MIN(when, oldest->attempt.started_at + HANDSHAKE_TIME);
    }
    return when;
}

static void on_work(evutil_socket_t fd G_GNUC_UNUSED, short events G_GNUC_UNUSED, void *user)
{
    Fetcher *fetcher = user;
    fetcher->working = true;
    blame_watch(&fetcher->blame, &fetcher->shared, clock_now());
    if (fetcher->has_backlog)
        finish_and_resume(fetcher);
    bool more = work_a_slice(fetcher, serve_socket);
    more |= work_a_slice(fetcher, serve_timer);
    more |= work_a_slice(fetcher, conclude_one_held);
    more |= work_a_slice(fetcher, start_one);
    fetcher->working = false;
    timer_set(fetcher->work, more ? 0 : wake_time(fetcher), clock_now());
}

static CURLM *multi_new(Fetcher *fetcher)
{
    CURLM *multi = curl_multi_init();
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_curl_socket);
    curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, fetcher);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, on_curl_timer);
    curl_multi_setopt(multi, CURLMOPT_TIMERDATA, fetcher);
    curl_multi_setopt(multi, CURLMOPT_PIPELINING, (long)CURLPIPE_NOTHING);
    /* We limit the connections ourselves; libcurl's default would close them as transfers end. */
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)G_MAXINT);
    return multi;
}

Fetcher *fetcher_new(struct event_base *base, const FetchOptions *options,
                     const FetchCallbacks *callbacks, GError **error)
{
    g_autoptr(Proxies) proxies = proxies_new(base, options->proxy, options->dns_server, error);
    if (!proxies)
        return NULL;
    g_autoptr(Trust) trust = trust_new(options->ca_file, error);
    if (!trust)
        return NULL;
    /* GLib's allocator ends the program; libcurl's own would make a shortage a site's failure. */
    if (curl_global_init_mem(CURL_GLOBAL_DEFAULT, g_malloc, g_free, g_realloc, g_strdup,
                             g_malloc0_n) != CURLE_OK) {
        error_set(error, ERROR_FAILED, "cannot set up libcurl");
        return NULL;
    }

    Fetcher *fetcher = g_new0(Fetcher, 1);
    fetcher->work = evtimer_new(base, on_work, fetcher);
    fetcher->curl_due = USEC_NEVER;
    fetcher->between_addresses = g_ptr_array_new();
    fetcher->multi = multi_new(fetcher);
    fetcher->pools = pools_new(options->descriptors);
    fetcher->shared = (TransferShared){
        .options = *options,
        .callbacks = *callbacks,
        .proxies = g_steal_pointer(&proxies),
        .trust = g_steal_pointer(&trust),
        .http2_hosts = http2_hosts_new(),
        .sockets = sockets_new(base, fetcher->work),
        .budget = body_budget_new(options->body_budget),
    };
    fetcher->shared.options.user_agent = fetcher->user_agent = g_strdup(options->user_agent);
    fetcher->shared.options.descriptors = MAX(options->descriptors, 1);
    return fetcher;
}

static void free_transfers(GQueue *queue)
{
    while (queue->length > 0) {
        Transfer *transfer = g_queue_pop_head_link(queue)->data;
        transfer_reset(transfer);
        transfer_free(transfer);
    }
}

void fetcher_free(Fetcher *fetcher)
{
    while (fetcher->running.head) {
        Transfer *transfer = fetcher->running.head->data;
        stop_running(fetcher, transfer, 0);
        transfer_reset(transfer);
        transfer_free(transfer);
    }
    free_transfers(&fetcher->queued_http);
    free_transfers(&fetcher->queued_https);
    free_transfers(&fetcher->blame.held);
    free_transfers(&fetcher->reusable);
    pools_free(fetcher->pools);
    curl_multi_cleanup(fetcher->multi);
    curl_global_cleanup();

    sockets_free(fetcher->shared.sockets);
    body_budget_free(fetcher->shared.budget);
    proxies_free(fetcher->shared.proxies);
    trust_free(fetcher->shared.trust);
    http2_hosts_free(fetcher->shared.http2_hosts);
    heap_clear(&fetcher->shared.deadlines);
    g_ptr_array_unref(fetcher->between_addresses);
    event_free(fetcher->work);
    g_free(fetcher->user_agent);
    g_free(fetcher);
}

void fetcher_start(Fetcher *fetcher, const Request *request)
{
    const GList *reusable = g_queue_pop_head_link(&fetcher->reusable);
    Transfer *transfer = reusable ? reusable->data : transfer_new(&fetcher->shared);
    transfer->request = request;
    transfer->needs_new_connection = false;
    g_queue_push_tail_link(queue_for(fetcher, request), &transfer->link);
    if (!fetcher->working)
        event_active(fetcher->work, 0, 0);
}

size_t fetcher_socket_count(const Fetcher *fetcher)
{
    return sockets_count(fetcher->shared.sockets);
}

bool fetcher_has_proxy(const Fetcher *fetcher)
{
    return proxies_any(fetcher->shared.proxies);
}

bool fetcher_uses_proxy(const Fetcher *fetcher, const Url *url)
{
    return proxies_choose(fetcher->shared.proxies, url) != NULL;
}
