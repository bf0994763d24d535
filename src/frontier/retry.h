/* What each kind of failure means for its URL and for its host. */
#pragma once

#include "web/exchange.h"

typedef enum {
    TROUBLE_NONE,   /* says nothing about the host's load */
    TROUBLE_SLOWS,  /* slows the host down, though the fault may be that page's alone */
    TROUBLE_OUTAGE, /* slows it down, and soon sets it aside if the failures go on */
    TROUBLE_PAUSES, /* pauses it too, for as long as Retry-After says */
} Trouble;

typedef struct {
    Reason failure;
    int status;
    unsigned tries; /* in all */
    Trouble trouble;
    Reason host_reason; /* if the host is set aside for it */
} RetryPolicy;

/* NULL for a response that is final and no sign of trouble, such as a 200 or a 404. */
const RetryPolicy *retry_policy(int status, Reason failure);

/* How long to wait after the nth failure in a row, counting from 1. */
Usec retry_wait(unsigned failures);
