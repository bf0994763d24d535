/* The requests for one kind of view, queued for its worker. Equal requests share one response. When
 * a request times out the work goes on, and the result is kept for a short while. So a client that
 * keeps asking gets its response, however long the work takes. */
#pragma once

#include "base/clock.h"
#include "run/serve/views.h"

typedef struct WorkerQueue WorkerQueue;

/* `db_path` is borrowed. The worker is started by the first request. */
WorkerQueue *worker_queue_new(struct event_base *base, const char *db_path, ViewKind kind,
                              Usec timeout);

/* Sends 503 to the requests that still wait, so call it before the server is freed. */
void worker_queue_free(WorkerQueue *queue);

/* Replies within the timeout. */
void worker_queue_serve(WorkerQueue *queue, ServerRequest *request);
