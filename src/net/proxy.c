#include "net/proxy.h"

#include "base/error.h"
#include "net/address_list.h"
#include "net/dns.h"
#include "net/dns_wait.h"
#include "net/no_proxy.h"

#define LEAST_TTL SECONDS(1)
#define MOST_TTL MINUTES(1)

struct Proxies {
    Proxy *http;
    Proxy *https;
    NoProxy *exempt;
    Resolver *resolver; /* NULL without a proxy */
};

/* The ports are those that curl assumes. */
static const struct {
    const char *name;
    curl_proxytype type;
    uint16_t port;
} schemes[] = {
    {"http", CURLPROXY_HTTP, 1080},     {"https", CURLPROXY_HTTPS, 443},
    {"socks4", CURLPROXY_SOCKS4, 1080}, {"socks4a", CURLPROXY_SOCKS4A, 1080},
    {"socks5", CURLPROXY_SOCKS5, 1080}, {"socks5h", CURLPROXY_SOCKS5_HOSTNAME, 1080},
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)

static void proxy_free(Proxy *proxy)
{
    if (!proxy)
        return;
    g_free(proxy->host);
    g_free(proxy->user);
    g_free(proxy->password);
    g_free(proxy);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proxy, proxy_free)

/* Decoded; NULL if the URL has no such part. */
static char *url_part(CURLU *url, CURLUPart part)
{
    char *text = NULL;
    curl_url_get(url, part, &text, CURLU_URLDECODE);
    char *copy = g_strdup(text);
    curl_free(text);
    return copy;
}

static bool set_scheme(Proxy *proxy, const char *name)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(schemes); i++) {
        if (g_ascii_strcasecmp(name, schemes[i].name) == 0) {
            proxy->type = schemes[i].type;
            proxy->port = schemes[i].port;
            return true;
        }
    }
    return false;
}

/* Errors name the `source` and never quote the text: in a malformed URL, the password could be
 * anywhere. */
static Proxy *proxy_parse(const char *text, const char *source, GError **error)
{
    g_autofree char *whole = g_strconcat(strstr(text, "://") ? "" : "http://", text, NULL);
    g_autoptr(CURLU) url = curl_url();
    const CURLUcode code =
        curl_url_set(url, CURLUPART_URL, g_strstrip(whole), CURLU_NON_SUPPORT_SCHEME);
    if (code != CURLUE_OK) {
        error_set(error, ERROR_USAGE, "%s is not a proxy's URL: %s", source,
                  curl_url_strerror(code));
        return NULL;
    }

    g_autoptr(Proxy) proxy = g_new0(Proxy, 1);
    g_autofree char *scheme = url_part(url, CURLUPART_SCHEME);
    proxy->host = url_part(url, CURLUPART_HOST);
    if (!set_scheme(proxy, scheme) || !proxy->host) {
        error_set(error, ERROR_USAGE,
                  "%s needs a host and the scheme http, https, socks4, socks4a, socks5 or socks5h",
                  source);
        return NULL;
    }
    g_autofree char *port = url_part(url, CURLUPART_PORT);
    if (port)
        proxy->port = (uint16_t)g_ascii_strtoull(port, NULL, 10);
    proxy->user = url_part(url, CURLUPART_USER);
    proxy->password = url_part(url, CURLUPART_PASSWORD);
    return g_steal_pointer(&proxy);
}

/* The first of those variables that is set to something. */
static const char *first_set(const char *const *names)
{
    for (; *names; names++) {
        const char *value = g_getenv(*names);
        if (value && *value)
            return *names;
    }
    return NULL;
}

/* The first look-up blocks, so that the first request need not wait or fail. */
static bool find_addresses(Proxy *proxy, const char *dns_server, GError **error)
{
    const bool is_address = address_parse(span_of(proxy->host), &(Address){0});
    proxy->expires = is_address ? USEC_NEVER : clock_now() + LEAST_TTL;
    return dns_wait_for(dns_server, proxy->host, &proxy->addresses, error);
}

static bool load_variable(Proxy **proxy, const char *const *names, const char *dns_server,
                          GError **error)
{
    const char *name = first_set(names);
    if (!name)
        return true;
    *proxy = proxy_parse(g_getenv(name), name, error);
    /* A name that does not resolve is no error yet: no_proxy may exempt the whole crawl. */
    return *proxy && find_addresses(*proxy, dns_server, error);
}

static bool load_environment(Proxies *proxies, const char *dns_server, GError **error)
{
    const char *exempt = first_set((const char *[]){"no_proxy", "NO_PROXY", NULL});
    if (exempt)
        proxies->exempt = no_proxy_new(g_getenv(exempt));
    /* Not HTTP_PROXY: under CGI a visitor can set that, with a header named Proxy. */
    static const char *const for_http[] = {"http_proxy", "all_proxy", "ALL_PROXY", NULL};
    static const char *const for_https[] = {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY",
                                            NULL};
    return load_variable(&proxies->http, for_http, dns_server, error) &&
           load_variable(&proxies->https, for_https, dns_server, error);
}

static bool load_given(Proxies *proxies, const char *text, const char *dns_server, GError **error)
{
    if (!*text)
        return true;
    Proxy *proxy = proxy_parse(text, "--proxy", error);
    proxies->http = proxies->https = proxy;
    if (!proxy || !find_addresses(proxy, dns_server, error))
        return false;
    return proxy->addresses.count > 0 ||
           error_usage(error, "--proxy: the proxy's name does not resolve");
}

/* A failed look-up leaves the old addresses in use. */
static void take_resolution(Proxy *proxy, const char *name, const Resolution *resolution)
{
    if (!proxy || !g_str_equal(proxy->host, name))
        return;
    const AddressList *found = &resolution->addresses;
    const Usec now = clock_now();
    proxy->is_resolving = false;
    proxy->expires =
        now + (found->count > 0 ? CLAMP(resolution->ttl, LEAST_TTL, MOST_TTL) : LEAST_TTL);
    if (found->count == 0 || address_lists_equal(found, &proxy->addresses))
        return;
    proxy->addresses = *found;
    proxy->moved_at = now;
}

static void on_resolved(const char *name, const Resolution *resolution, void *user)
{
    const Proxies *proxies = user;
    take_resolution(proxies->http, name, resolution);
    take_resolution(proxies->https, name, resolution);
}

void proxies_look_up(Proxies *proxies, const Proxy *proxy)
{
    Proxy *own = proxy == proxies->http ? proxies->http : proxies->https;
    if (own->is_resolving || own->expires == USEC_NEVER)
        return;
    own->is_resolving = true;
    resolver_search(proxies->resolver, own->host);
}

Proxies *proxies_new(struct event_base *base, const char *given, const char *dns_server,
                     GError **error)
{
    g_autoptr(Proxies) proxies = g_new0(Proxies, 1);
    const bool loaded = given ? load_given(proxies, given, dns_server, error)
                              : load_environment(proxies, dns_server, error);
    if (loaded && proxies_any(proxies)) {
        proxies->resolver = resolver_new(base, dns_server, on_resolved, proxies, error);
        if (!proxies->resolver)
            return NULL;
    }
    return loaded ? g_steal_pointer(&proxies) : NULL;
}

void proxies_free(Proxies *proxies)
{
    g_clear_pointer(&proxies->resolver, resolver_free);
    if (proxies->https != proxies->http)
        proxy_free(proxies->https);
    proxy_free(proxies->http);
    g_clear_pointer(&proxies->exempt, no_proxy_free);
    g_free(proxies);
}

bool proxies_any(const Proxies *proxies)
{
    return proxies->http || proxies->https;
}

const Proxy *proxies_choose(const Proxies *proxies, const Url *url)
{
    const Proxy *proxy = url->https ? proxies->https : proxies->http;
    if (proxy && proxies->exempt && no_proxy_matches(proxies->exempt, url->host))
        return NULL;
    return proxy;
}
