/* The queue of --stream: see stream.sql. */
#pragma once

#include "store/db/db.h"
#include "store/schema.h"

/* From now on, each response that this connection stores joins the queue. */
void stream_queue_start(Db *db);

/* Positions count from 1, and do so again once the queue is empty. 0 if it is empty now. */
int64_t stream_queue_last(Db *db);

/* Moves `*position` to the next entry, and returns its URL. 0 at the end. */
UrlId stream_queue_next(Db *db, int64_t *position);

void stream_queue_drop_through(Db *db, int64_t position);

/* The URL's row of the view pages; no row if it was only checked, or is not a fetched page. */
DbRows *stream_page_fields(Db *db, UrlId id);

/* One row of language, text and markdown. Each is NULL if it is not kept. */
DbRows *stream_page_content(Db *db, UrlId id);

/* The values of one --extract, in document order. */
DbRows *stream_page_extracts(Db *db, UrlId id, const char *name);
