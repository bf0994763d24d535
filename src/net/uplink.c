#include "net/uplink.h"

#include "net/address_list.h"
#include "net/route.h"
#include "net/witnesses.h"

#define WATCH_INTERVAL SECONDS(1)
/* A response that is read this soon after a failure may have arrived before it. */
#define IN_TRANSIT MILLISECONDS(100)
/* In a busy crawl some response comes within this time, and no witness need be called. */
#define QUIET_TIME SECONDS(1)

static const char no_route[] = "no route leads from this machine to the servers";
static const char silence[] = "nothing that was reachable responds any more";

struct Uplink {
    Resolver *resolver;
    Witnesses *witnesses;
    AddressList recalled;
    NetworkOutage outage;
    Usec lost_at;  /* the latest moment at which it was known to be lost */
    Usec heard_at; /* of the latest response from another machine */
    Usec watched_at;
};

Uplink *uplink_new(struct event_base *base, Resolver *resolver)
{
    Uplink *uplink = g_new(Uplink, 1);
    *uplink = (Uplink){.resolver = resolver, .witnesses = witnesses_new(base)};
    return uplink;
}

void uplink_free(Uplink *uplink)
{
    witnesses_free(uplink->witnesses);
    g_free(uplink);
}

void uplink_recall(Uplink *uplink, const AddressList *addresses)
{
    uplink->recalled = *addresses;
}

static UplinkVerdict note_loss(Uplink *uplink, const char *cause, Usec now)
{
    if (uplink->outage.since == 0)
        uplink->outage.since = now;
    uplink->outage.cause = cause;
    uplink->lost_at = now;
    return UPLINK_LOST;
}

void uplink_note_connection(Uplink *uplink, const Address *peer, uint16_t port)
{
    witnesses_add(uplink->witnesses, peer, port);
    uplink->outage.has_ever_worked = true;
    if (address_list_has(witnesses_addresses(uplink->witnesses), peer))
        uplink->outage.since = 0;
}

void uplink_note_response(Uplink *uplink, const Address *peer, Usec now)
{
    if (address_is_loopback(peer))
        return;
    uplink->heard_at = now;
    uplink->outage.since = 0;
}

static const AddressList *known_addresses(const Uplink *uplink)
{
    const AddressList *reached = witnesses_addresses(uplink->witnesses);
    return reached->count > 0 ? reached : &uplink->recalled;
}

/* False if they are all gone. With no known address there is nothing to look at. */
static bool check_routes(Uplink *uplink, Usec now)
{
    const AddressList *known = known_addresses(uplink);
    if (known->count == 0)
        return true;
    if (!route_exists_to_any(known)) {
        note_loss(uplink, no_route, now);
        return false;
    }
    if (uplink->outage.cause == no_route)
        uplink->outage.since = 0;
    return true;
}

bool uplink_watch(Uplink *uplink, Usec now)
{
    if (now >= MAX(uplink->watched_at, uplink->heard_at) + WATCH_INTERVAL) {
        uplink->watched_at = now;
        check_routes(uplink, now);
    }
    return uplink->outage.since != 0;
}

bool uplink_was_lost_since(const Uplink *uplink, Usec time)
{
    return uplink->lost_at >= time;
}

static UplinkVerdict judge_missing_route(Uplink *uplink, const AddressList *addresses, Usec now)
{
    if (known_addresses(uplink)->count > 0)
        return check_routes(uplink, now) ? UPLINK_LACKS_ROUTE : UPLINK_LOST;
    /* Nothing has been reached yet. Many machines lack IPv6, but hardly any lacks IPv4. */
    return address_is_v4(&addresses->items[0]) ? note_loss(uplink, no_route, now)
                                               : UPLINK_LACKS_ROUTE;
}

static bool has_other_witness(const Uplink *uplink, const AddressList *addresses)
{
    const AddressList *witnesses = witnesses_addresses(uplink->witnesses);
    for (size_t i = 0; i < witnesses->count; i++)
        if (!address_list_has(addresses, &witnesses->items[i]))
            return true;
    return false;
}

/* If the only witness is the host that failed, its silence proves nothing. */
static UplinkVerdict judge_silent_witnesses(Uplink *uplink, const AddressList *addresses,
                                            Usec failed_at, Usec now)
{
    const DnsVerdict dns = has_other_witness(uplink, addresses)
                               ? DNS_SERVER_DOWN
                               : resolver_check_server(uplink->resolver, failed_at);
    if (dns == DNS_SERVER_DOWN)
        return note_loss(uplink, silence, now);
    return dns == DNS_SERVER_UP ? UPLINK_WORKS : UPLINK_IN_DOUBT;
}

static UplinkVerdict judge_silence(Uplink *uplink, const AddressList *addresses, Usec failed_at,
                                   Usec now)
{
    Witnesses *witnesses = uplink->witnesses;
    const AddressList *reached = witnesses_addresses(witnesses);
    if (reached->count == 0 || address_is_loopback(&reached->items[0]) ||
        MAX(uplink->heard_at, witnesses_responded_at(witnesses)) >= failed_at + IN_TRANSIT)
        return UPLINK_WORKS;
    if (witnesses_silent_at(witnesses) >= failed_at)
        return judge_silent_witnesses(uplink, addresses, failed_at, now);
    if (now >= failed_at + QUIET_TIME)
        witnesses_call(witnesses);
    return UPLINK_IN_DOUBT;
}

UplinkVerdict uplink_judge(Uplink *uplink, const AddressList *addresses, Usec failed_at, Usec now)
{
    if (!route_exists_to_any(addresses))
        return judge_missing_route(uplink, addresses, now);
    if (address_is_loopback(&addresses->items[0]))
        return UPLINK_WORKS;
    const UplinkVerdict verdict = judge_silence(uplink, addresses, failed_at, now);
    if (verdict == UPLINK_WORKS)
        uplink->outage.since = 0;
    return verdict;
}

NetworkOutage uplink_outage(const Uplink *uplink)
{
    return uplink->outage;
}
