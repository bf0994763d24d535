/* What a running crawl is waiting for, and what can end it. For the progress line. */
#pragma once

#include "crawl/setup.h"

typedef enum {
    BOTTLENECK_NONE,
    BOTTLENECK_DELAY,
    BOTTLENECK_IP_DELAY,
    BOTTLENECK_CRAWL_DELAY,
    BOTTLENECK_PAUSE,    /* that a server asked for */
    BOTTLENECK_SLOWDOWN, /* of our own accord, for a server that shows strain */
    BOTTLENECK_RETRIES,
    BOTTLENECK_RESPONSES, /* each host has all the requests in flight that it may */
    BOTTLENECK_CONNECTIONS,
    BOTTLENECK_NAMES,
    BOTTLENECK_CPU, /* which only the caller can tell */
    BOTTLENECKS,
} Bottleneck;

typedef struct {
    Bottleneck bottleneck; /* at this moment */
    bool ends_with_queue;  /* unlike a daemon, or one node of a cluster */
    int64_t pages;
} Outlook;

/* Cheap enough for every turn of the loop. */
Outlook crawl_outlook(const Crawl *crawl, Usec now);
