/* Where a request may connect to: its host's addresses, less the private ones. */
#pragma once

#include "crawl/pipeline/state.h"

/* The outcome of one check on the way to a request. Zeroed, the request may go on. */
typedef struct {
    bool wait; /* the host will be woken when the outcome is known */
    bool waits_on_other_host;
    Reason refusal;      /* why it may not be made */
    bool is_unreachable; /* the refusal is only for want of a response */
    const char *doubt;   /* of a refusal that is a failure, as in Response */
} Clearance;

/* Fills in the addresses of the job's request. */
Clearance addresses_clear(Crawl *crawl, Job *job);

void addresses_take_result(Crawl *crawl, const char *name, const Resolution *resolution);
