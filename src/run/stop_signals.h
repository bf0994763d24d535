/* The signals that ask a crawl or a server to stop in good order. Each breaks the event loop. */
#pragma once

#include "base/clock.h"

#include <event2/event.h>

typedef struct StopSignals StopSignals;

/* Also keeps a peer that hangs up from ending the process with SIGPIPE. */
StopSignals *stop_signals_catch(struct event_base *base);
void stop_signals_free(StopSignals *signals);

/* The first that came, or 0; and when it did. */
int stop_signals_caught(const StopSignals *signals);
Usec stop_signals_time(const StopSignals *signals);

/* For a forked child, whose parent decides when it ends. */
void stop_signals_ignore(void);
