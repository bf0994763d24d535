/* A libcurl easy handle, and the options that say what to ask and where. One handle serves many
 * requests in turn. */
#pragma once

#include "net/fetch.h"
#include "net/proxy.h"

/* libcurl borrows its lists, so they live here. */
typedef struct {
    CURL *handle;
    const Proxy *proxy; /* of the current request; or NULL */
    GString *text;      /* what the address entries point into */
    struct curl_slist address_entries[2];
    struct curl_slist standing_headers[3];
    struct curl_slist *headers; /* NULL while the standing ones are enough */
    bool offers_http2;          /* set before easy_prepare() */
} Easy;

void easy_init(Easy *easy, const FetchOptions *options, const Proxies *proxies);
void easy_clear(Easy *easy);

/* Sets the handle up for a request. It must be added to the multi handle and run before another is
 * set up, because all handles share one DNS cache entry. */
void easy_prepare(Easy *easy, const Request *request, const Proxy *proxy);
