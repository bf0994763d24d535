#include "net/easy.h"

#include "base/decimal.h"
#include "net/pools.h"
#include "web/coding.h"

#define FALLBACK_TIME SECONDS(1)
#define CONNECT_TIMEOUT_MAX SECONDS(20)

enum {
    /* libcurl gives each https transfer one of these, though our bodies are tiny. It takes no less.
     */
    UPLOAD_BUFFER_BYTES = 16 * 1024,
    /* Longer than connecting can take, so that an entry is still there when it is needed. */
    PROXIED_ENTRY_SECONDS = 60,
};

#define ACCEPT "Accept: text/html,application/xhtml+xml,*/*;q=0.8"

/* Some servers answer 404 or 406 without an Accept-Language. A page is asked for in any language,
 * so that we keep the site's own choice. A probe keeps nothing, and asks as a browser would. */
#define ANY_LANGUAGE "Accept-Language: *"
#define BROWSER_LANGUAGE "Accept-Language: en-US,en;q=0.9,*;q=0.5"

static void link_standing_headers(Easy *easy, const FetchOptions *options)
{
    struct curl_slist *headers = easy->standing_headers;
    headers[0] = (struct curl_slist){ANY_LANGUAGE, &headers[1]};
    headers[1] = (struct curl_slist){ACCEPT, &headers[2]};
    headers[2].data = options->captures ? "Accept-Encoding: " CODING_ACCEPTED_FOR_ARCHIVES
                                        : "Accept-Encoding: " CODING_ACCEPTED;
}

/* Stops libcurl from starting a thread to look up a name. Behind a proxy this is also called for
 * literal addresses, which need no thread and, for IPv6, cannot be given a cache entry. So there it
 * is allowed: every name that is needed has an entry. */
static int on_look_up(void *resolver G_GNUC_UNUSED, void *reserved G_GNUC_UNUSED, void *user)
{
    const Easy *easy = user;
    return easy->proxy ? 0 : 1;
}

void easy_init(Easy *easy, const FetchOptions *options, const Proxies *proxies)
{
    CURL *handle = curl_easy_init();
    *easy = (Easy){.handle = handle, .text = g_string_new(NULL)};
    link_standing_headers(easy, options);

    const Usec connect_timeout = CLAMP(options->timeout, MILLISECONDS(1), CONNECT_TIMEOUT_MAX);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, (long)(connect_timeout / MILLISECONDS(1)));
    curl_easy_setopt(handle, CURLOPT_MAXAGE_CONN, (long)POOL_IDLE_SECONDS);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle, CURLOPT_HTTP_CONTENT_DECODING, 0L);
    curl_easy_setopt(handle, CURLOPT_UPLOAD_BUFFERSIZE, (long)UPLOAD_BUFFER_BYTES);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, options->user_agent);

    curl_easy_setopt(handle, CURLOPT_PROXY, "");
    curl_easy_setopt(handle, CURLOPT_NOPROXY, "");
    curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);

    curl_easy_setopt(handle, CURLOPT_RESOLVER_START_FUNCTION, on_look_up);
    curl_easy_setopt(handle, CURLOPT_RESOLVER_START_DATA, easy);
    /* Entries that never expire spare libcurl a walk over all of them after each transfer. */
    curl_easy_setopt(handle, CURLOPT_DNS_CACHE_TIMEOUT,
                     proxies_any(proxies) ? (long)PROXIED_ENTRY_SECONDS : -1L);
}

void easy_clear(Easy *easy)
{
    curl_easy_cleanup(easy->handle);
    curl_slist_free_all(easy->headers);
    g_string_free(easy->text, true);
}

static bool names_header(char *const *lines, const char *header)
{
    const size_t length = strcspn(header, ":") + 1;
    for (; *lines; lines++)
        if (g_ascii_strncasecmp(*lines, header, length) == 0)
            return true;
    return false;
}

static void set_headers(Easy *easy, const Request *request)
{
    struct curl_slist *standing_headers = easy->standing_headers;
    standing_headers[0].data = request->is_probe ? BROWSER_LANGUAGE : ANY_LANGUAGE;
    char *const *lines = request->headers;
    g_clear_pointer(&easy->headers, curl_slist_free_all);
    if (lines) {
        for (const struct curl_slist *header = standing_headers; header; header = header->next)
            if (!names_header(lines, header->data))
                easy->headers = curl_slist_append(easy->headers, header->data);
        for (; *lines; lines++)
            easy->headers = curl_slist_append(easy->headers, *lines);
    }
    curl_easy_setopt(easy->handle, CURLOPT_HTTPHEADER,
                     easy->headers ? easy->headers : standing_headers);
}

/* Appends "HOST:PORT:ADDRESS,ADDRESS" and a NUL, in the syntax of CURLOPT_RESOLVE. */
static void append_entry(GString *text, Span host, uint16_t port, const AddressList *addresses)
{
    g_string_append_len(text, host.data, (gssize)host.length);
    g_string_append_c(text, ':');
    DecimalBuffer buffer;
    const Span digits = decimal_of(port, &buffer);
    g_string_append_len(text, digits.data, (gssize)digits.length);
    for (size_t i = 0; i < addresses->count; i++) {
        const AddressText address = address_text(&addresses->items[i]);
        g_string_append(text, i == 0 ? ":[" : ",[");
        g_string_append(text, address.text);
        g_string_append_c(text, ']');
    }
    g_string_append_c(text, '\0');
}

static void hand_over_entries(Easy *easy)
{
    struct curl_slist *list = NULL;
    size_t count = 0;
    for (size_t at = 0; at < easy->text->len; at += strlen(easy->text->str + at) + 1) {
        easy->address_entries[count] = (struct curl_slist){easy->text->str + at, list};
        list = &easy->address_entries[count++];
    }
    curl_easy_setopt(easy->handle, CURLOPT_RESOLVE, list);
}

/* Gives libcurl the addresses under the host name "*", which matches any host. The next request's
 * entry replaces it, so libcurl's DNS cache does not grow. libcurl reads it in the same step that
 * loads it. */
static void route_directly(Easy *easy, const Request *request)
{
    if (easy->proxy)
        curl_easy_setopt(easy->handle, CURLOPT_PROXY, "");
    append_entry(easy->text, SPAN("*"), request->url.port, &request->addresses);
}

static bool is_ipv6_literal(Span host)
{
    return span_has_prefix(host, SPAN("["));
}

/* SOCKS 4 and 5 need the target's address. If we have none, use their variants that take a name. */
static curl_proxytype type_for(const Proxy *proxy, const Request *request)
{
    if (request->addresses.count == 0 && proxy->type == CURLPROXY_SOCKS4)
        return CURLPROXY_SOCKS4A;
    if (request->addresses.count == 0 && proxy->type == CURLPROXY_SOCKS5)
        return CURLPROXY_SOCKS5_HOSTNAME;
    return proxy->type;
}

static void route_by_proxy(Easy *easy, const Request *request, const Proxy *proxy)
{
    const curl_proxytype type = type_for(proxy, request);
    curl_easy_setopt(easy->handle, CURLOPT_PROXYTYPE, (long)type);
    if (proxy != easy->proxy) {
        g_autofree char *where = g_strdup_printf("%s:%u", proxy->host, proxy->port);
        curl_easy_setopt(easy->handle, CURLOPT_PROXY, where);
        curl_easy_setopt(easy->handle, CURLOPT_PROXYUSERNAME, proxy->user);
        curl_easy_setopt(easy->handle, CURLOPT_PROXYPASSWORD, proxy->password);
    }
    if (!is_ipv6_literal(span_of(proxy->host)))
        append_entry(easy->text, span_of(proxy->host), proxy->port, &proxy->addresses);

    const Url *url = &request->url;
    if ((type == CURLPROXY_SOCKS4 || type == CURLPROXY_SOCKS5) && !is_ipv6_literal(url->host)) {
        g_string_append_c(easy->text, '+'); /* lets the entry expire */
        append_entry(easy->text, url->host, url->port, &request->addresses);
    }
}

/* Whether the proxy reads the request itself, instead of opening a tunnel for it. */
static bool is_relayed(const Url *url, const Proxy *proxy)
{
    return proxy && !url->https &&
           (proxy->type == CURLPROXY_HTTP || proxy->type == CURLPROXY_HTTPS);
}

/* libcurl is shown only the origin, since it would rewrite some paths and refuse others. */
static void set_target(Easy *easy, const Url *url, const Proxy *proxy)
{
    g_string_truncate(easy->text, 0);
    g_string_append_len(easy->text, url->origin.data, (gssize)url->origin.length);
    curl_easy_setopt(easy->handle, CURLOPT_URL, easy->text->str);

    curl_easy_setopt(easy->handle, CURLOPT_REQUEST_TARGET,
                     is_relayed(url, proxy) ? url->text.data : url_target(url).data);
}

static void set_method(Easy *easy, const Request *request)
{
    /* GET comes first for a POST too, since only it undoes an earlier HEAD. */
    curl_easy_setopt(easy->handle, request->head ? CURLOPT_NOBODY : CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(easy->handle, CURLOPT_CUSTOMREQUEST, request->is_preflight ? "OPTIONS" : NULL);
    if (request->form)
        curl_easy_setopt(easy->handle, CURLOPT_POSTFIELDS, request->form);
}

/* Sets the Happy Eyeballs timer, but short only where there is another address to try. When it
 * fires, libcurl also continues the handshakes of all due transfers in one go, which can stall the
 * loop. Newer libcurl waits for it between any two addresses, not only between families. */
static void set_fallback_time(Easy *easy, const AddressList *addresses)
{
    const Usec wait = addresses->count > 1 ? FALLBACK_TIME : CONNECT_TIMEOUT_MAX;
    curl_easy_setopt(easy->handle, CURLOPT_HAPPY_EYEBALLS_TIMEOUT_MS,
                     (long)(wait / MILLISECONDS(1)));
}

void easy_prepare(Easy *easy, const Request *request, const Proxy *proxy)
{
    curl_easy_setopt(easy->handle, CURLOPT_HTTP_VERSION,
                     (long)(easy->offers_http2 ? CURL_HTTP_VERSION_2TLS : CURL_HTTP_VERSION_1_1));
    set_target(easy, &request->url, proxy);
    set_headers(easy, request);
    set_method(easy, request);
    /* A simple proxy forwards whatever follows the first request to the same server. A second
     * request could thus reach the wrong server, with the proxy's password in it. */
    const bool closes = request->last_for_a_time || is_relayed(&request->url, proxy);
    curl_easy_setopt(easy->handle, CURLOPT_FORBID_REUSE, (long)closes);
    /* A plain request is a single write, which Nagle's algorithm does not delay. */
    curl_easy_setopt(easy->handle, CURLOPT_TCP_NODELAY, (long)(request->url.https || proxy));

    g_string_truncate(easy->text, 0);
    if (proxy)
        route_by_proxy(easy, request, proxy);
    else
        route_directly(easy, request);
    hand_over_entries(easy);
    easy->proxy = proxy;
    set_fallback_time(easy, proxy ? &proxy->addresses : &request->addresses);
}
