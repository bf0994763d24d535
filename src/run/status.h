/* How a crawl stands, from its database, whether or not it is running. */
#pragma once

#include "store/activity.h"
#include "store/tally.h"

#include <jansson.h>

typedef struct {
    Tally tally;
    Activity activity;
    bool running;
    bool has_work;
    const char *state; /* "running", "stopped" or "finished" */
    double seconds;    /* of the latest run */
} Status;

Status status_read(Db *db);

/* What a running crawl is waiting for, as a phrase. */
char *status_describe_wait(Db *db, const Activity *activity);

/* What both `status` and the progress page say. The lines are not yet safe for a terminal. */
GPtrArray *status_lines(Db *db, const Status *status);

json_t *status_json(Db *db, const Status *status);
