/* The served report. It is made when it is asked for, and kept until the crawl changes. */
#pragma once

#include "net/server.h"
#include "run/serve/reader.h"

typedef struct ReportCache ReportCache;

/* `reader` is borrowed. */
ReportCache *report_cache_new(struct event_base *base, Reader *reader);

/* Answers the requests that still wait, so it comes before the server's end. */
void report_cache_free(ReportCache *cache);

/* Replies at once, or when the report is ready. */
void report_cache_serve(ReportCache *cache, ServerRequest *request);
