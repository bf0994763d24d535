#include "net/blame.h"

#include "net/doubt.h"
#include "net/failure.h"

#define WATCH_INTERVAL MILLISECONDS(250)
#define ASK_INTERVAL MILLISECONDS(50)
/* Without a network a connection fails at once. Holding it this long keeps the crawl from spinning.
 */
#define OUTAGE_HOLD SECONDS(1)

#define SUSPENDED "the crawl was suspended"
#define NETWORK_LOST "the network was lost"
#define PROXY_MOVED "the proxy's address changed"

/* A shorter gap is ordinary load, and leaves a transfer most of its time. */
static Usec shortest_suspend(const FetchOptions *options)
{
    return CLAMP(options->timeout / 2, SECONDS(1), SECONDS(5));
}

static void watch_clock(Blame *blame, const TransferShared *shared, Usec now)
{
    if (now - blame->watched_at >= shortest_suspend(&shared->options))
        blame->woke_at = now;
    blame->watched_at = now;
}

void blame_watch(Blame *blame, const TransferShared *shared, Usec now)
{
    watch_clock(blame, shared, now);
    if (shared->options.uplink)
        uplink_watch(shared->options.uplink, now);
}

/* What happened on our side while the transfer ran; or NULL. */
static const char *interruption(const Blame *blame, const Transfer *transfer)
{
    const Usec started_at = transfer->attempt.started_at;
    const Uplink *uplink = transfer->shared->options.uplink;
    const Proxy *proxy = transfer->easy.proxy;
    if (blame->woke_at > started_at)
        return SUSPENDED;
    if (uplink && uplink_was_lost_since(uplink, started_at))
        return NETWORK_LOST;
    return proxy && proxy->moved_at >= started_at ? PROXY_MOVED : NULL;
}

/* A server that gave up on us and closed would make such a body look whole. */
static bool body_ends_with_connection(const Transfer *transfer)
{
    if (transfer->attempt.result != CURLE_OK || transfer->attempt.body_limit == 0)
        return false;
    Response response = {0};
    header_block_show(&transfer->headers, &response);
    return response_stated_length(&response) < 0 &&
           !response_field(&response, SPAN("transfer-encoding")).data;
}

bool blame_hold(Blame *blame, Transfer *transfer)
{
    Attempt *attempt = &transfer->attempt;
    watch_clock(blame, transfer->shared, attempt->ended_at);
    const Failure failure = failure_of(transfer);
    const char *excuse = interruption(blame, transfer);
    if (excuse && (failure.connection != CONNECTION_SOUND || body_ends_with_connection(transfer)))
        attempt->excuse = excuse;

    const bool missed_proxy =
        transfer->easy.proxy && !attempt->sent_at && failure.connection != CONNECTION_SOUND;
    if (missed_proxy)
        proxies_look_up(transfer->shared->proxies, transfer->easy.proxy);
    if (!missed_proxy && failure.connection != CONNECTION_SILENT)
        return false;
    if (blame->held.length == 0)
        blame->ask_at = 0;
    g_queue_push_tail_link(&blame->held, &transfer->link);
    return true;
}

/* False while it is in doubt. */
static bool ask_uplink(Transfer *transfer, Usec now)
{
    Attempt *attempt = &transfer->attempt;
    Uplink *uplink = transfer->shared->options.uplink;
    if (!uplink || failure_of(transfer).connection != CONNECTION_SILENT)
        return true;
    const AddressList *addresses = transfer_addresses(transfer);
    const UplinkVerdict verdict = uplink_judge(uplink, addresses, attempt->ended_at, now);
    /* A body that our missing route cut short is not the page. */
    if (verdict == UPLINK_LOST || (verdict == UPLINK_LACKS_ROUTE && transfer->headers.complete))
        attempt->excuse = NETWORK_LOST;
    else if (verdict == UPLINK_LACKS_ROUTE)
        attempt->doubt = address_is_v4(&addresses->items[0]) ? DOUBT_NO_ROUTE : DOUBT_NO_IPV6;
    return verdict != UPLINK_IN_DOUBT;
}

static bool is_judged(const Blame *blame, Transfer *transfer, Usec now)
{
    Attempt *attempt = &transfer->attempt;
    const Proxy *proxy = transfer->easy.proxy;
    if (!attempt->excuse)
        attempt->excuse = interruption(blame, transfer);
    if (!attempt->excuse && ((proxy && proxy->is_resolving) || !ask_uplink(transfer, now)))
        return false;
    return !attempt->excuse || now >= attempt->ended_at + OUTAGE_HOLD;
}

Transfer *blame_next(Blame *blame, Usec now)
{
    if (blame->held.length == 0 || now < blame->ask_at)
        return NULL;
    if (is_judged(blame, blame->held.head->data, now))
        return g_queue_pop_head_link(&blame->held)->data;
    blame->ask_at = now + ASK_INTERVAL;
    return NULL;
}

Usec blame_wake_time(const Blame *blame, bool any_running)
{
    if (blame->held.length > 0)
        return blame->ask_at;
    return any_running ? blame->watched_at + WATCH_INTERVAL : USEC_NEVER;
}
