/* Each host's addresses, cached for their TTL, failures too; and the private-address rule. */
#pragma once

#include "crawl/core.h"

/* What a step towards a request came to. */
typedef struct {
    bool wait;         /* the host will be woken when it is known */
    Reason refusal;    /* otherwise why not, or REASON_NONE */
    const char *doubt; /* of a refusal that is a failure, as in Response */
} Clearance;

/* Fills `addresses` with those that a request for `url` may connect to. */
Clearance names_clear(Crawl *crawl, Site *site, const Url *url, AddressList *addresses);
