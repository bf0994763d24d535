/* What went wrong with a transfer, in our terms. */
#pragma once

#include "net/transfer.h"

typedef struct {
    Reason reason; /* REASON_NONE if nothing did */
    const char *detail;
    const char *doubt; /* as in Response */
    bool answered;     /* the server's status and fields stand */
    bool ours;
} Failure;

/* `result` is libcurl's. The detail lasts until the transfer begins again. */
Failure failure_of(const Transfer *transfer, CURLcode result);
