/* --stream: prints pages on standard output once they are committed.
 *
 * Pages wait in the database, so neither a kill nor a slow reader loses one. No write blocks while
 * the crawl runs, since the transfers in flight would time out. */
#pragma once

#include "crawl/settings.h"
#include "run/stop_signals.h"

#include <event2/event.h>

typedef struct Stream Stream;

/* Call outside a transaction. Borrows all three. */
Stream *stream_new(struct event_base *base, Db *db, const Settings *settings);
void stream_free(Stream *stream);

/* To call on either side of each commit. */
void stream_before_commit(Stream *stream);
void stream_after_commit(Stream *stream);

/* Prints a slice, as far as the reader takes it. Fails if the reader has gone. */
bool stream_work(Stream *stream, GError **error);

/* Whether stream_work() could go on at once. Otherwise a commit or the reader wakes the loop. */
bool stream_has_work(const Stream *stream);

/* Whether so many pages wait that no more should be requested. */
bool stream_is_behind(const Stream *stream);

/* After the run's last commit, prints the rest. It waits for the reader until a moment after a
 * signal. What is left stays for the next run. False with no error if stream_work() has failed. */
bool stream_finish(Stream *stream, const StopSignals *signals, GError **error);
