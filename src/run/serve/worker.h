/* A child process that makes one kind of view, so that the server stays responsive meanwhile. The
 * server itself must have no database open: SQLite's connections do not survive a fork. */
#pragma once

#include "run/serve/views.h"

typedef struct Worker Worker;

/* Takes over `reply`. One without a body says that the process has died: free the worker then. */
typedef void WorkerDone(Reply reply, void *user);

Worker *worker_start(struct event_base *base, const char *db_path, ViewKind kind, WorkerDone *done,
                     void *user, GError **error);

/* Only one request may be outstanding at a time. */
void worker_ask(Worker *worker, const char *params);

/* Ends the process, at once if it is at work. */
void worker_free(Worker *worker);
