/* The requests in flight: each starts here, and its response goes from here to its kind. */
#pragma once

#include "crawl/pipeline/state.h"

/* Whether the limits on connections and on pages leave room: in all, and at this host. */
bool transfers_have_room(const Crawl *crawl);
bool transfers_have_room_at(const Crawl *crawl, const Host *host);

/* For a job that has passed every check, pacing last. */
void transfers_start(Crawl *crawl, Job *job);

void transfers_note_sent(Crawl *crawl, Job *job);

/* Takes the job. */
void transfers_finish(Crawl *crawl, Job *job, const Response *response);
