/* The progress line of a crawl. */
#pragma once

#include "store/activity.h"

/* The previous line's figures, for the rates. Starts zeroed. */
typedef struct {
    Usec at;
    int64_t requests;
    int64_t bytes;
    double request_rate;
    double byte_rate;
} Progress;

/* Ends the progress step that opened the crawl, and shows a line if one is due. */
void progress_show(Progress *progress, Db *db, const Activity *activity, Usec now);
