/* Which proxy, if any, a URL goes through. libcurl is told the result and reads no variable itself.
 */
#pragma once

#include "base/clock.h"
#include "web/address.h"
#include "web/url.h"

#include <curl/curl.h>

struct event_base;

typedef struct {
    char *host; /* IPv6 in its brackets */
    uint16_t port;
    curl_proxytype type;
    char *user; /* or NULL */
    char *password;
    AddressList addresses; /* the latest that were found; empty if none ever was */
    Usec expires;          /* when they should be looked up again */
    Usec moved_at;         /* when they last changed; 0 for never */
    bool is_resolving;
} Proxy;

typedef struct Proxies Proxies;

/* `given` is used for every URL, unless it is empty. If it is NULL, http_proxy, https_proxy,
 * all_proxy and no_proxy decide, as for curl(1). No error shows a password. */
Proxies *proxies_new(struct event_base *base, const char *given, const char *dns_server,
                     GError **error);
void proxies_free(Proxies *proxies);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proxies, proxies_free)

bool proxies_any(const Proxies *proxies);

/* NULL for a direct connection. */
const Proxy *proxies_choose(const Proxies *proxies, const Url *url);

/* Begins to look up the proxy's name again, unless that is under way or it has only an address. */
void proxies_look_up(Proxies *proxies, const Proxy *proxy);
