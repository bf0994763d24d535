/* Messages and progress, on stderr. Control characters and broken UTF-8 are replaced, so crawled
 * text cannot drive the terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void log_set_quiet(bool quiet);

/* One line. Silenced by --quiet. */
void log_info(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* One line, after "evcrawl: ". Never silenced. */
void log_warning(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* One line of a result, on stdout. */
void log_result(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Whether log_progress() would show a line now. Nothing shows in a command's first second; after
 * that a terminal gets a few a second and a log file one every few seconds. */
bool log_progress_due(void);

/* On a terminal each line replaces the last. Does nothing unless one is due. */
void log_progress(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Names the work that begins now, as in "sorting the links", for as long as it has no count to give
 * log_progress(). `name` is kept until the next step; NULL ends the step and leaves the line. */
void log_step(const char *name);

/* Shows the step and its time so far, if no line has shown for a while. Every SQL statement ticks
 * by itself; a long loop calls this every millisecond or so. It costs a reading of the clock. */
void log_tick(void);

/* Ends the step and wipes the progress line; call before printing results. */
void log_progress_end(void);

/* A copy of `text` that is safe to print on one line of a terminal. */
char *log_printable(const char *text);
