/* Which hosts are offered HTTP/2. With one request to a host at a time there is nothing to
 * multiplex, so it saves no CPU, and a connection takes more memory. It is therefore offered only
 * to a host that has refused HTTP/1.1. */
#pragma once

#include "net/transfer.h"

typedef struct Http2Hosts Http2Hosts;

Http2Hosts *http2_hosts_new(void);
void http2_hosts_free(Http2Hosts *hosts);

bool http2_is_offered(const Http2Hosts *hosts, const Url *url);

/* For a transfer that has ended. True if the server refused its version of HTTP, in which case the
 * request should be made again. */
bool http2_note_outcome(Http2Hosts *hosts, const Transfer *transfer);

/* For one whose headers are in: whether they refuse its version. Its connection must then close. */
bool http2_is_demanded(const Transfer *transfer);
