#include "net/recorder.h"

/* libcurl shows the request that it has made up only to this callback. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's. */
static int on_debug(CURL *handle G_GNUC_UNUSED, curl_infotype type, char *bytes, size_t length,
                    void *user)
{
    const Recorder *recorder = user;
    if (type == CURLINFO_HEADER_OUT)
        g_string_append_len(recorder->request, bytes, (gssize)length);
    return 0;
}

void recorder_init(Recorder *recorder, CURL *handle)
{
    *recorder = (Recorder){.request = g_string_new(NULL), .head = g_string_new(NULL)};
    curl_easy_setopt(handle, CURLOPT_DEBUGFUNCTION, on_debug);
    curl_easy_setopt(handle, CURLOPT_DEBUGDATA, recorder);
    curl_easy_setopt(handle, CURLOPT_VERBOSE, 1L);
}

void recorder_clear(Recorder *recorder)
{
    if (!recorder->request)
        return;
    g_string_free(recorder->request, true);
    g_string_free(recorder->head, true);
}

void recorder_begin(Recorder *recorder, const char *peer, Usec now)
{
    if (!recorder->request)
        return;
    g_string_truncate(recorder->request, 0);
    Capture *capture = &recorder->capture;
    capture->sent_at = now;
    capture->has_address = peer && address_parse(span_of(peer), &capture->address);
}

void recorder_add_line(Recorder *recorder, Span line, bool is_status_line)
{
    if (!recorder->head)
        return;
    if (is_status_line)
        g_string_truncate(recorder->head, 0);
    g_string_append_len(recorder->head, line.data, (gssize)line.length);
}

/* libcurl shows HTTP/2 as text, with first lines such as "GET / HTTP/2" and "HTTP/2 200". Readers
 * of archives know only HTTP/1, so that is what the lines say, and the Capture tells the truth. */
static bool disguise_http2(Recorder *recorder)
{
    if (!g_str_has_prefix(recorder->head->str, "HTTP/2 "))
        return false;
    g_string_replace(recorder->head, "HTTP/2 ", "HTTP/1.1 ", 1);
    g_string_replace(recorder->request, " HTTP/2\r\n", " HTTP/1.1\r\n", 1);
    return true;
}

const Capture *recorder_show(Recorder *recorder, bool over_limit)
{
    if (!recorder->request)
        return NULL;
    Capture *capture = &recorder->capture;
    capture->is_http2 = disguise_http2(recorder);
    capture->request = span_of_string(recorder->request);
    capture->head = span_of_string(recorder->head);
    capture->over_limit = over_limit;
    return capture;
}
