/* Writes a crawl's exchanges as WARC. A failure to write makes the database fail, so that no page
 * is ever committed as fetched without its record. */
#pragma once

#include "crawl/settings.h"
#include "store/schema.h"
#include "web/exchange.h"

typedef struct Archive Archive;

/* Call before any run, with or without --warc, and before --fresh wipes `db`, which may be NULL.
 * Repairs the files of a run that crashed, and refuses a name that is taken. */
bool archive_prepare(Db *db, const Settings *settings, bool starts_over, GError **error);

/* Call outside a transaction. Borrows `db` and `settings`. */
Archive *archive_open(Db *db, const Settings *settings, GError **error);
void archive_close(Archive *archive);

/* How much to read of a body that only the archive wants. */
size_t archive_body_limit(const Archive *archive, const Response *response);

/* `id` is 0 for a URL that has no row. The response has a status and a capture. */
void archive_add(Archive *archive, UrlId id, const Request *request, const Response *response);

/* To call just before each commit. */
void archive_save(Archive *archive, bool last);
