/* Messages and progress, on stderr. Control characters and broken UTF-8 are replaced, so crawled
 * text cannot drive the terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

void log_set_quiet(bool quiet);
bool log_is_quiet(void);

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

/* Names the work that begins now, as in "sorting the links". `name` is kept until the next
 * step; NULL ends the step and leaves the line. */
void log_step(const char *name);

/* Shows the step and its time so far, if no line has shown for a while. Every SQL statement ticks
 * by itself; a long loop calls this every millisecond or so. It costs a reading of the clock. */
void log_tick(void);

/* Shows the step and how far it is, if a line is due. A `total` of 0 is unknown. */
void log_count_now(uint64_t done, uint64_t total);

/* The same, cheap enough for every turn of a loop. */
static inline void log_count(uint64_t done, uint64_t total)
{
    if (done % 256 == 0)
        log_count_now(done, total);
}

/* Puts `part` before every line of progress, for work that repeats its steps. It is kept until the
 * next call; NULL for none. */
void log_set_part(const char *part);

/* Ends the step and wipes the progress line; call before printing results. */
void log_progress_end(void);

/* A copy of `text` that is safe to print on one line of a terminal. */
char *log_printable(const char *text);
