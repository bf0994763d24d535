/* Politeness: when a request may start, and what a response says about its host's pace. Every
 * request passes pacing_may_start(). The arithmetic is in frontier/pace.h and schedule.h. */
#pragma once

#include "crawl/pipeline/state.h"
#include "frontier/retry.h"

/* The least time between two requests to the host: --delay, or a longer Crawl-delay. */
Usec pacing_interval(const Crawl *crawl, const Host *host);

/* If not, the host will be looked at again when it may. */
bool pacing_may_start(Crawl *crawl, Host *host, const AddressList *addresses);

/* The request is starting, or has just left. The next is counted from now. */
void pacing_note_start(Crawl *crawl, const Job *job);

/* A busy server sees a request only some time after it was sent, and in its log the next would then
 * look early. So the next is counted from the response's first byte, `wait` after the sending,
 * as far as that costs little. */
void pacing_note_first_byte(Crawl *crawl, const Job *job, Usec wait);

/* Slows, pauses or sets aside the host of a URL, as its response calls for. */
void pacing_note_response(Crawl *crawl, Host *host, const UrlRow *row, const Response *response,
                          const RetryPolicy *policy);

/* For a failed auxiliary request: pauses the host if the response has a Retry-After. */
void pacing_obey_retry_after(Crawl *crawl, Host *host, const Response *response);

/* Leaves a host alone until `when`, without keeping the crawl alive for it. */
void pacing_set_aside(Crawl *crawl, Host *host, Reason reason, Usec when);
