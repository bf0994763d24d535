#include "net/transfer.h"

#include "net/address_list.h"
#include "net/failure.h"
#include "net/http2.h"

#include <errno.h>

/* An unwanted body is read and discarded up to this size and time, which costs less than opening a
 * new connection. */
enum {
    DRAIN_BYTES_MAX = 16 * 1024
};
#define DRAIN_TIME MILLISECONDS(100)

/* As the result of a header or write callback, any count but the one it was given is an error. */
#define WRITE_REFUSED 0

const AddressList *transfer_addresses(const Transfer *transfer)
{
    const Proxy *proxy = transfer->easy.proxy;
    return proxy ? &proxy->addresses : &transfer->request->addresses;
}

static Stop reason_not_to_connect(const Transfer *transfer)
{
    const TransferShared *shared = transfer->shared;
    if (transfer->attempt.sent_at)
        return STOP_DEAD_CONNECTION;
    /* A socket for a further address takes the place of the first. */
    if (!transfer->attempt.socket_family &&
        sockets_count(shared->sockets) >= shared->options.descriptors)
        return STOP_NO_SOCKET;
    return STOP_NONE;
}

static curl_socket_t on_open_socket(void *user, curlsocktype purpose G_GNUC_UNUSED,
                                    struct curl_sockaddr *peer)
{
    Transfer *transfer = user;
    Attempt *attempt = &transfer->attempt;
    const Address address = address_from_socket(&peer->addr);
    attempt->stop = reason_not_to_connect(transfer);
    if (attempt->stop != STOP_NONE || !address_list_has(transfer_addresses(transfer), &address))
        return CURL_SOCKET_BAD;

    const int fd =
        sockets_open(transfer->shared->sockets, peer->family, peer->socktype, peer->protocol);
    if (fd < 0) {
        attempt->socket_errno = errno;
        return CURL_SOCKET_BAD;
    }
    attempt->socket_family = peer->family;
    return fd;
}

static int on_close_socket(void *sockets, curl_socket_t fd)
{
    sockets_close(sockets, fd);
    return 0;
}

static Stop reason_not_to_send(const Transfer *transfer)
{
    if (transfer->attempt.sent_at)
        return STOP_DEAD_CONNECTION;
    /* libcurl picks a kept connection by the host's name alone. */
    const bool kept = !transfer->attempt.socket_family;
    if (kept && !transfer->easy.proxy &&
        !address_list_has(&transfer->request->addresses, &transfer->attempt.peer))
        return STOP_STALE_ADDRESS;
    const FetchCallbacks *callbacks = &transfer->shared->callbacks;
    if (callbacks->may_send && !callbacks->may_send(transfer->request, callbacks->user))
        return STOP_WITHDRAWN;
    return STOP_NONE;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's. */
static int on_connected(void *user, char *peer, char *local G_GNUC_UNUSED, int peer_port,
                        int local_port G_GNUC_UNUSED)
{
    Transfer *transfer = user;
    TransferShared *shared = transfer->shared;
    const bool has_peer = address_parse(span_of(peer), &transfer->attempt.peer);
    if (has_peer && transfer->attempt.socket_family && shared->options.uplink)
        uplink_note_connection(shared->options.uplink, &transfer->attempt.peer,
                               (uint16_t)peer_port);
    transfer->attempt.stop = reason_not_to_send(transfer);
    if (transfer->attempt.stop != STOP_NONE)
        return CURL_PREREQFUNC_ABORT;
    shared->ipv6_works |= strchr(peer, ':') != NULL;
    transfer->attempt.sent_at = clock_now();
    recorder_begin(&transfer->recorder, transfer->easy.proxy ? NULL : peer,
                   transfer->attempt.sent_at);
    shared->callbacks.sent(transfer->request, shared->callbacks.user);
    return CURL_PREREQFUNC_OK;
}

/* Uses the time at which the socket became ready, so that waiting in our own queue does not count
 * as the server's latency. */
static void note_first_byte(Transfer *transfer)
{
    const Usec sent_at = transfer->attempt.sent_at;
    const Usec arrival = transfer->shared->arrival;
    const Usec now = arrival > sent_at ? arrival : clock_now();
    transfer->attempt.wait = now - sent_at;
    if (transfer->shared->options.uplink)
        uplink_note_response(transfer->shared->options.uplink, &transfer->attempt.peer, now);
}

/* Redirects and error pages of unknown length are small as a rule; anything else may be a stream.
 */
static bool is_worth_draining(const Transfer *transfer, curl_off_t length)
{
    if (transfer->request->last_for_a_time)
        return false;
    if (transfer->request->head)
        return true;
    return length >= 0 ? length <= DRAIN_BYTES_MAX
                       : transfer->headers.status >= 204 && transfer->headers.status != 206;
}

/* False to close the connection without reading the body. */
static bool decide_on_body(Transfer *transfer)
{
    TransferShared *shared = transfer->shared;
    Attempt *attempt = &transfer->attempt;
    if (http2_is_demanded(transfer))
        return false;
    Response response = {.body = body_padded(&transfer->body), .wait = attempt->wait};
    header_block_show(&transfer->headers, &response);
    if (transfer->request->url.https)
        attempt->certificate = trust_certificate_term(transfer->easy.handle);
    if (attempt->socket_family)
        server_clocks_note(&shared->server_clocks, &response);
    const size_t limit =
        shared->callbacks.body_limit(transfer->request, &response, shared->callbacks.user);
    const curl_off_t length = response_stated_length(&response);

    attempt->body_limit = transfer->request->head ? 0 : limit;
    attempt->body_expected = length >= 0 ? MIN((size_t)length, limit) : limit;
    if (shared->short_of_sockets)
        curl_easy_setopt(transfer->easy.handle, CURLOPT_FORBID_REUSE, 1L);
    if (attempt->body_limit > 0)
        return true;
    heap_set(&shared->deadlines, &transfer->deadline,
             MIN(transfer->deadline.key, clock_now() + DRAIN_TIME));
    return is_worth_draining(transfer, length);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's. */
static size_t on_header_line(char *line, size_t one G_GNUC_UNUSED, size_t length, void *user)
{
    Transfer *transfer = user;
    if (transfer->headers.received == 0)
        note_first_byte(transfer);
    if (!transfer->headers.complete)
        recorder_add_line(&transfer->recorder, (Span){line, length}, transfer->headers.status == 0);
    const HeaderLine kind = header_block_add(&transfer->headers, (Span){line, length});
    if (kind == HEADER_LINE_TOO_MUCH) {
        transfer->attempt.stop = STOP_HEADERS_TOO_LONG;
        return WRITE_REFUSED;
    }
    return kind == HEADER_LINE_TAKEN || decide_on_body(transfer) ? length : WRITE_REFUSED;
}

/* The transfer's timeout stops too, since the wait is not the server's fault. */
static size_t pause_for_budget(Transfer *transfer)
{
    transfer->attempt.paused = true;
    transfer->attempt.time_left = transfer->deadline.key - clock_now();
    heap_remove(&transfer->shared->deadlines, &transfer->deadline);
    transfer->shared->paused++;
    return CURL_WRITEFUNC_PAUSE;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's. */
static size_t on_body_bytes(char *bytes, size_t one G_GNUC_UNUSED, size_t length, void *user)
{
    Transfer *transfer = user;
    Attempt *attempt = &transfer->attempt;
    if (attempt->body_limit == 0) {
        attempt->drained += length;
        return attempt->drained <= DRAIN_BYTES_MAX ? length : WRITE_REFUSED;
    }
    const Span kept = {bytes, MIN(length, attempt->body_limit - transfer->body.length)};
    if (!body_append(transfer->shared->budget, &transfer->body, kept, attempt->body_expected))
        return pause_for_budget(transfer);
    transfer->shared->received += length;
    if (kept.length < length) {
        attempt->stop = STOP_BODY_TOO_LONG;
        return WRITE_REFUSED;
    }
    return length;
}

static void make_handle(Transfer *transfer)
{
    const TransferShared *shared = transfer->shared;
    easy_init(&transfer->easy, &shared->options, shared->proxies);
    CURL *handle = transfer->easy.handle;
    transfer->verifier.trust = shared->trust;
    trust_apply(&transfer->verifier, handle);
    curl_easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->error_text);
    curl_easy_setopt(handle, CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
    curl_easy_setopt(handle, CURLOPT_OPENSOCKETDATA, transfer);
    /* A connection outlives the transfer that opened it. */
    curl_easy_setopt(handle, CURLOPT_CLOSESOCKETFUNCTION, on_close_socket);
    curl_easy_setopt(handle, CURLOPT_CLOSESOCKETDATA, shared->sockets);
    curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(handle, CURLOPT_PREREQDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header_line);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body_bytes);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    if (shared->options.captures)
        recorder_init(&transfer->recorder, handle);
}

Transfer *transfer_new(TransferShared *shared)
{
    Transfer *transfer = g_new0(Transfer, 1);
    transfer->shared = shared;
    transfer->link.data = transfer;
    return transfer;
}

void transfer_free(Transfer *transfer)
{
    if (transfer->easy.handle)
        easy_clear(&transfer->easy);
    header_block_clear(&transfer->headers);
    recorder_clear(&transfer->recorder);
    g_free(transfer);
}

Transfer *transfer_of(CURL *handle)
{
    char *transfer = NULL;
    curl_easy_getinfo(handle, CURLINFO_PRIVATE, &transfer);
    return (void *)transfer;
}

bool transfer_may_try_another_address(const Transfer *transfer)
{
    const Attempt *attempt = &transfer->attempt;
    return attempt->socket_family && !attempt->sent_at && transfer_addresses(transfer)->count > 1;
}

void transfer_begin(Transfer *transfer, const Proxy *proxy, size_t buffer_bytes, Usec now)
{
    if (!transfer->easy.handle)
        make_handle(transfer);
    transfer->easy.offers_http2 =
        http2_is_offered(transfer->shared->http2_hosts, &transfer->request->url);
    easy_prepare(&transfer->easy, transfer->request, proxy);
    CURL *handle = transfer->easy.handle;
    curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, (long)buffer_bytes);
    curl_easy_setopt(handle, CURLOPT_FRESH_CONNECT, (long)transfer->needs_new_connection);

    TransferShared *shared = transfer->shared;
    transfer->attempt.started_at = now;
    transfer->verifier.refusal = 0;
    heap_set(&shared->deadlines, &transfer->deadline,
             now + MIN(shared->options.timeout, USEC_NEVER / 2));
}

static void end_pause(Transfer *transfer)
{
    if (transfer->attempt.paused)
        transfer->shared->paused--;
    transfer->attempt.paused = false;
}

bool transfer_resume(Transfer *transfer, Usec now)
{
    end_pause(transfer);
    heap_set(&transfer->shared->deadlines, &transfer->deadline, now + transfer->attempt.time_left);
    return curl_easy_pause(transfer->easy.handle, CURLPAUSE_CONT) == CURLE_OK;
}

void transfer_end(Transfer *transfer, CURLcode result, Usec now)
{
    end_pause(transfer);
    heap_remove(&transfer->shared->deadlines, &transfer->deadline);
    transfer->attempt.result = result;
    transfer->attempt.ended_at = now;
}

Response transfer_response(Transfer *transfer)
{
    Response response = {
        .body = body_padded(&transfer->body),
        .wait = transfer->attempt.wait,
        .duration = transfer->attempt.ended_at - transfer->attempt.started_at,
        .certificate = transfer->attempt.certificate,
    };
    const Failure failure = failure_of(transfer);
    if (failure.has_response) {
        header_block_show(&transfer->headers, &response);
        response.capture =
            recorder_show(&transfer->recorder, transfer->attempt.stop == STOP_BODY_TOO_LONG);
    } else {
        response.body = body_padded(&(Body){0});
    }
    response.failure = failure.reason;
    response.our_fault = failure.ours;
    response.detail = failure.detail;
    response.doubt = failure.doubt;
    return response;
}

void transfer_reset(Transfer *transfer)
{
    end_pause(transfer);
    heap_remove(&transfer->shared->deadlines, &transfer->deadline);
    body_release(transfer->shared->budget, &transfer->body);
    header_block_reset(&transfer->headers);
    transfer->attempt = (Attempt){0};
}
