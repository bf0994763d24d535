/* A small hidden file beside an archive that is being written. It says which database file is
 * writing, and how far that had committed.
 *
 * A backup of a running crawl looks exactly like a crawl that was killed at that moment. Mending
 * the archive by it would cut off all that the original wrote afterwards, so only a database that
 * the marker names, and that is not behind it, may mend. */
#pragma once

#include "store/warc.h"

/* `committed` is the state that the database last committed. */
bool marker_write(Db *db, const WarcState *committed, GError **error);

/* Whether nothing beyond `state`, which was read from `db`, can have been committed elsewhere. */
bool marker_names(Db *db, const WarcState *state);

/* Only if it is that run's. */
void marker_remove(const char *first, const char *run);
