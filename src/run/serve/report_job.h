/* Runs `evcrawl report --json` as a child process. A large report takes seconds, and the server
 * must go on answering meanwhile. */
#pragma once

#include <event2/event.h>
#include <glib.h>
#include <jansson.h>

typedef struct ReportJob ReportJob;

/* Gets the report, which it takes over, or else a message. It may free the job. */
typedef void ReportDone(json_t *report, const char *failure, void *user);

ReportJob *report_job_start(struct event_base *base, const char *db_path, ReportDone *done,
                            void *user, GError **error);

/* Ends the child if it is still at work. */
void report_job_free(ReportJob *job);
