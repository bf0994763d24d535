/* The progress line of a crawl: its counts, its rate and what bounds that, and the time left. */
#pragma once

#include "crawl/crawl.h"
#include "crawl/outlook.h"
#include "run/forecast.h"

/* What has happened since the rates were last worked out. */
typedef struct {
    Usec began; /* 0 for the first, which begins with the run */
    Usec cpu;
    int64_t requests;
    int64_t bytes;
    Usec waited[BOTTLENECKS];
} ProgressWindow;

/* The caller sets the first three fields, and leaves the rest zero. */
typedef struct {
    const Settings *settings;
    Usec deadline;
    bool is_recrawl; /* whose due pages are not counted as queued */

    Usec last_turn;
    Bottleneck waiting_for; /* since the last turn */
    ProgressWindow window;
    double request_rate;
    double byte_rate;
    Bottleneck bottleneck;
    Forecast forecast;
    bool has_advised;
} Progress;

/* For each turn of the loop. Ends the progress step that opened the crawl, and shows a line if one
 * is due. */
void progress_show(Progress *progress, Db *db, Crawl *crawl, bool has_more_seeds, Usec now);
