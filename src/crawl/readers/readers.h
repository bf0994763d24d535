/* Runs the page readers that a crawl's settings turn on. */
#pragma once

#include "crawl/readers/reader.h"

typedef struct Readers Readers;

Readers *readers_new(const Settings *settings, Db *db);
void readers_free(Readers *readers);

/* Adds what they need from the parser. */
void readers_ask(const Readers *readers, HtmlOptions *options);

typedef struct {
    HtmlPage html; /* with the links that readers added */
    int64_t changes;
    Reason cut;
} ReadersResult;

/* `page` needs no document and base: they are filled in. The result is valid until the next call.
 */
const ReadersResult *readers_read(Readers *readers, ReaderPage page);

/* Whether the stored page has not been read by a reader that is on now. It must then be fetched
 * whole, since a 304 would leave it without that reader's facts. */
bool readers_need_body(const Readers *readers, UrlId id);

/* Work that waits until there is nothing to fetch. A slice returns about the rows written. */
bool readers_have_work(const Readers *readers);
int64_t readers_work(Readers *readers);
