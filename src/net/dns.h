/* Name look-ups: c-ares on the libevent loop. The caller caches the answers. Changes to
 * resolv.conf and to the hosts file are followed. */
#pragma once

#include "net/dns_health.h"

/* Never called from within resolver_start(). */
typedef void ResolvedFn(const char *name, const Resolution *resolution, void *user);

typedef struct Resolver Resolver;

/* `server` is "ADDR[:PORT]", or NULL for the system's. A bad one is a usage error. */
Resolver *resolver_new(struct event_base *base, const char *server, ResolvedFn *resolved,
                       void *user, GError **error);

/* Abandons the running look-ups, without callbacks. */
void resolver_free(Resolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resolver, resolver_free)

/* From now on a failure says whether the server is down, and comes some seconds late if it is. */
void resolver_detect_outages(Resolver *resolver);

/* The server also counts as down while `is_offline`, since a local cache answers without a network.
 */
typedef bool OfflineFn(void *user);
void resolver_heed_network(Resolver *resolver, OfflineFn *is_offline);

/* Whether the server has answered since then; if need be it is asked. One that has never answered,
 * or whose outages are not detected, counts as up. */
DnsVerdict resolver_check_server(Resolver *resolver, Usec since);

typedef struct {
    Usec since; /* 0 if there is none */
    bool has_ever_answered;
} ResolverOutage;

ResolverOutage resolver_outage(const Resolver *resolver);

/* Any number may be started: the resolver keeps a safe number in flight and queues the rest, and
 * names that get no answer do not hold up the others for long. */
void resolver_start(Resolver *resolver, const char *name);

/* The same for a name that the user gave, which is resolved as the system would: with the search
 * domain corp.example, "wiki" may be wiki.corp.example. */
void resolver_search(Resolver *resolver, const char *name);
