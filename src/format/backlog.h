/* Keeps a slow reader of our output from holding a snapshot of the database open.
 *
 * While a snapshot is open, SQLite cannot reuse the write-ahead log. So `evcrawl export | less`
 * would make the log of a running crawl grow for as long as the user looks at the first screen.
 * Instead, once a pipe or terminal has kept us waiting beside a writer, the rest of the output goes
 * to a temporary file, and is passed on after the database is closed. */
#pragma once

#include "store/db/db.h"

typedef struct Backlog Backlog;

/* Between these two calls, outputs get backlogs. `db` is not used after the last write. The second
 * call passes on all that was held back, however long that takes. */
void backlogs_begin(const Db *db);
bool backlogs_end(GError **error);

/* NULL unless backlogs have begun and `fd` can keep a writer waiting. `fd` stays the caller's. */
Backlog *backlog_open(int fd, const char *name);

/* Sets errno on failure. */
bool backlog_write(Backlog *backlog, Span bytes);

/* Whether bytes now go to the temporary file. */
bool backlog_is_holding(const Backlog *backlog);

/* If anything is held back, the stream stays open until backlogs_end(). */
void backlog_close(Backlog *backlog);
