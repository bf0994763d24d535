/* The requests for one kind of view, which wait in turn for its worker. Equal requests share one
 * answer. Work goes on past a request's deadline, and its answer waits a little for that request to
 * be repeated: so asking again always gets there, however long the work takes. */
#pragma once

#include "base/clock.h"
#include "run/serve/views.h"

typedef struct WorkerQueue WorkerQueue;

/* `db_path` is borrowed. The worker is started by the first request. */
WorkerQueue *worker_queue_new(struct event_base *base, const char *db_path, ViewKind kind,
                              Usec timeout);

/* Answers the requests that still wait, so it comes before the server's end. */
void worker_queue_free(WorkerQueue *queue);

/* Replies within the timeout. */
void worker_queue_serve(WorkerQueue *queue, ServerRequest *request);
