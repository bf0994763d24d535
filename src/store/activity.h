/* What the crawler was doing at its latest commit, for `status` and for the next run. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"

typedef struct {
    int64_t running; /* still 1 after a kill */
    Usec run_started_at;
    Usec updated_at;
    int64_t run_requests;
    int64_t run_bytes;
    int64_t in_flight;
    int64_t resolving;
    int64_t active_hosts;
    int64_t resting_hosts;
    int64_t next_host; /* whose time comes first; 0 if none is waiting for a time */
    Usec next_start;
    Usec longest_turn;
} Activity;

Activity activity_read(Db *db);
void activity_write(Db *db, const Activity *activity);
