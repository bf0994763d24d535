#include "net/http2.h"

#include "base/hash.h"
#include "net/failure.h"

enum {
    STATUS_UPGRADE_REQUIRED = 426,
    STATUS_VERSION_NOT_SUPPORTED = 505,
    /* Past this they are all forgotten, which costs each one more refusal. */
    HOSTS_MAX = 100000,
};

struct Http2Hosts {
    GHashTable *origins;
};

Http2Hosts *http2_hosts_new(void)
{
    Http2Hosts *hosts = g_new(Http2Hosts, 1);
    hosts->origins = g_hash_table_new_full(hash_string, g_str_equal, g_free, NULL);
    return hosts;
}

void http2_hosts_free(Http2Hosts *hosts)
{
    g_hash_table_unref(hosts->origins);
    g_free(hosts);
}

bool http2_is_offered(const Http2Hosts *hosts, const Url *url)
{
    if (!url->https || g_hash_table_size(hosts->origins) == 0)
        return false;
    g_autofree char *origin = span_dup(url->origin);
    return g_hash_table_contains(hosts->origins, origin);
}

static void offer_from_now_on(Http2Hosts *hosts, const Url *url)
{
    if (g_hash_table_size(hosts->origins) >= HOSTS_MAX)
        g_hash_table_remove_all(hosts->origins);
    g_hash_table_add(hosts->origins, span_dup(url->origin));
}

/* A kept connection may date from before the offer. */
static bool could_do_better(const Transfer *transfer)
{
    long version = 0;
    curl_easy_getinfo(transfer->easy.handle, CURLINFO_HTTP_VERSION, &version);
    return transfer->request->url.https && version != CURL_HTTP_VERSION_2_0 &&
           !(transfer->easy.offers_http2 && transfer->attempt.socket_family);
}

bool http2_is_demanded(const Transfer *transfer)
{
    const int status = transfer->headers.status;
    return (status == STATUS_UPGRADE_REQUIRED || status == STATUS_VERSION_NOT_SUPPORTED) &&
           could_do_better(transfer);
}

/* A server that speaks only HTTP/2 says so in the handshake, or answers with its binary frames. */
static bool was_refused(const Transfer *transfer, Reason failure)
{
    if (failure == REASON_TLS)
        return strstr(transfer->error_text, "no application protocol") != NULL;
    return failure == REASON_PROTOCOL && transfer->headers.status == 0;
}

bool http2_note_outcome(Http2Hosts *hosts, const Transfer *transfer)
{
    const Url *url = &transfer->request->url;
    if (!url->https)
        return false;
    const Reason failure = failure_of(transfer).reason;
    const bool refused = transfer->headers.complete
                             ? http2_is_demanded(transfer)
                             : !transfer->easy.offers_http2 && was_refused(transfer, failure);
    /* Some servers just hang up. That proves nothing, but the usual retry may as well offer it. */
    const bool hung_up = failure == REASON_RESET && transfer->attempt.socket_family;
    if (refused || hung_up)
        offer_from_now_on(hosts, url);
    return refused;
}
