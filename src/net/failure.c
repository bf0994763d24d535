#include "net/failure.h"

#include "net/doubt.h"

#include <errno.h>
#include <sys/socket.h>

enum {
    STATUS_PROXY_AUTHENTICATION = 407,
    CURL_RESULT_TOO_LARGE = 100
};

static Failure no_response(Reason reason, const char *detail)
{
    return (Failure){.reason = reason, .detail = detail};
}

static Failure in_doubt(Reason reason, const char *detail, const char *doubt)
{
    return (Failure){.reason = reason, .detail = detail, .doubt = doubt};
}

static Failure cut_short(Reason reason, const char *detail)
{
    return (Failure){.reason = reason, .detail = detail, .has_response = true};
}

static Failure our_failure(int number)
{
    return (Failure){.reason = REASON_CONNECT, .detail = g_strerror(number), .ours = true};
}

/* libcurl is never shown a path or a query, and its messages do not quote passwords. */
static const char *curl_detail(const Transfer *transfer, CURLcode result)
{
    return transfer->error_text[0] ? transfer->error_text : curl_easy_strerror(result);
}

static Failure after_headers(const Transfer *transfer, CURLcode result)
{
    const Attempt *attempt = &transfer->attempt;
    if (transfer->headers.status == STATUS_PROXY_AUTHENTICATION && transfer->easy.proxy)
        return no_response(REASON_PROXY, "the proxy wants a valid user name and password");
    if (result == CURLE_OK || attempt->body_limit == 0)
        return (Failure){.has_response = true};
    if (attempt->stop == STOP_TIMEOUT)
        return cut_short(REASON_TIMEOUT, "the body did not end in time");
    if (attempt->stop == STOP_BODY_TOO_LONG)
        return cut_short(REASON_TRUNCATED, "the body is over the size limit");
    return cut_short(REASON_TRUNCATED, curl_detail(transfer, result));
}

static bool is_shortage(int number)
{
    return number == EMFILE || number == ENFILE || number == ENOBUFS || number == ENOMEM ||
           number == EAGAIN;
}

static Failure of_connecting(const Transfer *transfer, Reason reason)
{
    const Attempt *attempt = &transfer->attempt;
    if (is_shortage(attempt->socket_errno))
        return our_failure(attempt->socket_errno);
    /* libcurl keeps the number from earlier transfers until a connect() replaces it. */
    long number = attempt->socket_errno;
    if (attempt->socket_family)
        curl_easy_getinfo(transfer->easy.handle, CURLINFO_OS_ERRNO, &number);
    /* EADDRNOTAVAIL can mean that no port is free, or that this machine has no IPv6 address. */
    const bool no_port = number == EADDRNOTAVAIL &&
                         (attempt->socket_family == AF_INET || transfer->shared->ipv6_works);
    if (no_port || is_shortage((int)number))
        return our_failure((int)number);
    Failure failure =
        no_response(reason, number ? g_strerror((int)number) : "no address could be reached");
    failure.connection = number == ECONNREFUSED ? CONNECTION_BROKEN : CONNECTION_SILENT;
    return failure;
}

static bool is_tls_error(CURLcode result)
{
    return result == CURLE_SSL_CONNECT_ERROR || result == CURLE_PEER_FAILED_VERIFICATION ||
           result == CURLE_SSL_CACERT_BADFILE || result == CURLE_SSL_CIPHER ||
           result == CURLE_SSL_CLIENTCERT;
}

/* An HTTPS proxy has a handshake of its own, which comes before it opens the tunnel. */
static bool reached_the_site(const Transfer *transfer)
{
    const Proxy *proxy = transfer->easy.proxy;
    long status = 0;
    curl_easy_getinfo(transfer->easy.handle, CURLINFO_HTTP_CONNECTCODE, &status);
    return !proxy || proxy->type != CURLPROXY_HTTPS || status / 100 == 2;
}

/* libcurl has one error code for every failed handshake. Only its text tells a broken connection,
 * which may work next time, from a refusal, which will not. */
static bool was_cut_off(const Transfer *transfer, CURLcode result)
{
    static const char *const signs[] = {"Recv failure", "Send failure", "in connection to",
                                        "unexpected eof"};
    if (transfer->verifier.refusal)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(transfer->error_text, signs[i]))
            return true;
    return result == CURLE_RECV_ERROR || result == CURLE_SEND_ERROR;
}

static Failure of_handshake(const Transfer *transfer, CURLcode result)
{
    const char *detail = curl_detail(transfer, result);
    return was_cut_off(transfer, result)
               ? no_response(REASON_RESET, detail)
               : in_doubt(REASON_TLS, detail, doubt_about_handshake(transfer));
}

static Failure before_sending(const Transfer *transfer, CURLcode result)
{
    const bool proxied = transfer->easy.proxy != NULL;
    const char *detail = curl_detail(transfer, result);
    if (transfer->attempt.stop == STOP_WITHDRAWN)
        return our_failure(ECANCELED);
    if (result == CURLE_COULDNT_CONNECT)
        return of_connecting(transfer, proxied ? REASON_PROXY : REASON_CONNECT);
    if (result == CURLE_OPERATION_TIMEDOUT)
        return no_response(REASON_TIMEOUT, "no connection was made in time");
    if (result == CURLE_URL_MALFORMAT)
        return no_response(REASON_DNS, "the host's name has a character that none may have");
    if (is_tls_error(result) && transfer->request->url.https && reached_the_site(transfer))
        return of_handshake(transfer, result);
    if (proxied)
        return no_response(REASON_PROXY, detail);
    return transfer->request->url.https ? of_handshake(transfer, result)
                                        : no_response(REASON_CONNECT, detail);
}

/* Before 8.6 libcurl reports an overlong header line as a lack of memory. The later code is given
 * by number, since we may be built with older headers than the library that we run with. */
static bool is_overlong_line(CURLcode result)
{
    return result == CURLE_OUT_OF_MEMORY || (int)result == CURL_RESULT_TOO_LARGE;
}

static Failure before_headers(const Transfer *transfer, CURLcode result)
{
    const Stop stop = transfer->attempt.stop;
    if (stop == STOP_TIMEOUT)
        return no_response(REASON_TIMEOUT, "no response came in time");
    if (stop == STOP_HEADERS_TOO_LONG || is_overlong_line(result))
        return in_doubt(REASON_HEADERS, "the headers are over 100 KiB", DOUBT_LONG_HEADERS);
    if (stop == STOP_DEAD_CONNECTION || result == CURLE_OK || result == CURLE_GOT_NOTHING ||
        result == CURLE_PARTIAL_FILE)
        return no_response(REASON_RESET, "the connection closed before the end of the headers");
    if (result == CURLE_RECV_ERROR || result == CURLE_SEND_ERROR || result == CURLE_HTTP2_STREAM)
        return no_response(REASON_RESET, curl_detail(transfer, result));
    return in_doubt(REASON_PROTOCOL, curl_detail(transfer, result), doubt_about_headers(transfer));
}

static Failure as_libcurl_tells(const Transfer *transfer, CURLcode result)
{
    if (transfer->headers.complete)
        return after_headers(transfer, result);
    if (transfer->attempt.sent_at)
        return before_headers(transfer, result);
    return before_sending(transfer, result);
}

static ConnectionState connection_state(const Transfer *transfer, Reason reason)
{
    if (reason == REASON_TIMEOUT)
        return CONNECTION_SILENT;
    const bool cut = reason == REASON_TRUNCATED && transfer->attempt.stop != STOP_BODY_TOO_LONG;
    return cut || reason == REASON_RESET || reason == REASON_PROXY ? CONNECTION_BROKEN
                                                                   : CONNECTION_SOUND;
}

Failure failure_of(const Transfer *transfer)
{
    const Attempt *attempt = &transfer->attempt;
    if (attempt->excuse)
        return (Failure){.reason = REASON_CONNECT, .detail = attempt->excuse, .ours = true};
    Failure failure = as_libcurl_tells(transfer, attempt->result);
    if (failure.connection == CONNECTION_SOUND)
        failure.connection = connection_state(transfer, failure.reason);
    if (attempt->doubt)
        failure.doubt = attempt->doubt;
    return failure;
}
