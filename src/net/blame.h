/* Decides whether a transfer failed through our own fault: the process was suspended, the network
 * was lost, or the proxy moved. Finding out can take seconds, for which the transfer is held. */
#pragma once

#include "net/transfer.h"

/* Zeroed to begin with. */
typedef struct {
    GQueue held; /* of transfers, in the order in which they failed */
    Usec ask_at; /* when to ask about the first again */
    Usec watched_at;
    Usec woke_at; /* the end of the latest time for which the process did not run */
} Blame;

/* Notices a suspend or a lost network. Due before a transfer starts, and by blame_wake_time(). */
void blame_watch(Blame *blame, const TransferShared *shared, Usec now);

/* For a transfer that has just ended. True if it is held, to come back from blame_next(). */
bool blame_hold(Blame *blame, Transfer *transfer);

/* A held transfer that is now judged, with the result in its Attempt; or NULL. */
Transfer *blame_next(Blame *blame, Usec now);

Usec blame_wake_time(const Blame *blame, bool any_running);
