/* Tells the loss of our own network from a host that cannot be reached: both give "no route" or
 * silence. The network is lost when the servers that were working cannot be reached either. */
#pragma once

#include "net/dns.h"

typedef struct Uplink Uplink;

/* Borrows `resolver`, whose server is the last witness in a crawl of a single site. */
Uplink *uplink_new(struct event_base *base, Resolver *resolver);
void uplink_free(Uplink *uplink);

/* Addresses that an earlier run reached. They stand in until this run has reached one. */
void uplink_recall(Uplink *uplink, const AddressList *addresses);

void uplink_note_connection(Uplink *uplink, const Address *peer, uint16_t port);
void uplink_note_response(Uplink *uplink, const Address *peer, Usec now);

/* Looks at the routes, at most once a second, so that a short loss is noticed too. True while the
 * network is lost. */
bool uplink_watch(Uplink *uplink, Usec now);

/* Whether it was known to be lost at any time since then. */
bool uplink_was_lost_since(const Uplink *uplink, Usec time);

typedef enum {
    UPLINK_WORKS,
    UPLINK_LACKS_ROUTE, /* it works, but not for these addresses: perhaps they are IPv6 */
    UPLINK_LOST,
    UPLINK_IN_DOUBT, /* it is being checked: ask again soon */
} UplinkVerdict;

/* For a transfer to `addresses` that met silence, or found no route, at `failed_at`. */
UplinkVerdict uplink_judge(Uplink *uplink, const AddressList *addresses, Usec failed_at, Usec now);

typedef struct {
    Usec since; /* 0 if there is none */
    const char *cause;
    bool has_ever_worked; /* in this run */
} NetworkOutage;

NetworkOutage uplink_outage(const Uplink *uplink);
