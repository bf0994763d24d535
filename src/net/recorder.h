/* An exchange as it went over the connection, for an archive. It holds the secrets that were sent.
 */
#pragma once

#include "web/exchange.h"

#include <curl/curl.h>

/* A zeroed recorder is off, and costs nothing. */
typedef struct {
    GString *request;
    GString *head;
    Capture capture;
} Recorder;

/* Switches the recorder on for all transfers of `handle`. It must not move afterwards. */
void recorder_init(Recorder *recorder, CURL *handle);
void recorder_clear(Recorder *recorder);

/* Call when the connection is ready. Drops what was sent before, such as a proxy's CONNECT. `peer`
 * is NULL behind a proxy. */
void recorder_begin(Recorder *recorder, const char *peer, Usec now);

/* A status line drops the interim block before it. */
void recorder_add_line(Recorder *recorder, Span line, bool is_status_line);

/* NULL if the recorder is off. Valid until it begins again. */
const Capture *recorder_show(Recorder *recorder, bool over_limit);
