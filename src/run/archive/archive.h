/* Writes a crawl's exchanges as WARC. A failure to write makes the database fail, so that no page
 * is ever committed as fetched without its record. */
#pragma once

#include "crawl/setup.h"

typedef struct Archive Archive;

/* Call before any run, with or without --warc, and before --fresh wipes `db`, which may be NULL.
 * Repairs the files of a run that crashed, and refuses a name that is taken. */
bool archive_prepare(Db *db, const Settings *settings, bool starts_over, GError **error);

/* Call outside a transaction. Borrows `db` and `settings`. */
Archive *archive_open(Db *db, const Settings *settings, GError **error);
void archive_close(Archive *archive);

/* From now on it gets every response but those to probes. It must outlive the crawl. */
void archive_attach(Archive *archive, Crawl *crawl);
