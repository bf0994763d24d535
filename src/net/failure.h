/* What went wrong with a transfer, in our terms. */
#pragma once

#include "net/transfer.h"

/* What became of the connection, which says whether our own side may be the cause. */
typedef enum {
    CONNECTION_SOUND,  /* any failure lies in what the server sent */
    CONNECTION_BROKEN, /* it was refused, reset or closed early */
    CONNECTION_SILENT, /* it timed out, or found no route */
} ConnectionState;

typedef struct {
    ConnectionState connection;
    Reason reason; /* REASON_NONE if nothing did */
    const char *detail;
    const char *doubt; /* as in Response */
    bool has_response; /* the server's status and headers arrived, and are valid */
    bool ours;
} Failure;

/* For one that has ended. The detail lasts until the transfer begins again. */
Failure failure_of(const Transfer *transfer);
