/* Which proxy, if any, a URL goes through. libcurl is told the result and reads no variable itself.
 */
#pragma once

#include "web/address.h"
#include "web/url.h"

#include <curl/curl.h>

typedef struct {
    char *host; /* IPv6 in its brackets */
    uint16_t port;
    curl_proxytype type;
    char *user; /* or NULL */
    char *password;
    AddressList addresses; /* looked up once, at the start; empty if that failed */
} Proxy;

typedef struct Proxies Proxies;

/* `given` is used for every URL, unless it is empty. If it is NULL, http_proxy, https_proxy,
 * all_proxy and no_proxy decide, in either case of letters. No error shows a password. */
Proxies *proxies_new(const char *given, const char *dns_server, GError **error);
void proxies_free(Proxies *proxies);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proxies, proxies_free)

bool proxies_any(const Proxies *proxies);

/* NULL for a direct connection. */
const Proxy *proxies_choose(const Proxies *proxies, const Url *url);
