/* Responses that wait for the parser's process, first in, first out. Thousands of transfers may
 * end while it reads one page, so bodies past a budget wait in a nameless file. */
#pragma once

#include "store/db/db.h"
#include "web/exchange.h"

typedef struct Backlog Backlog;

/* The file will lie beside the database, and `db` fails if it cannot be written. */
Backlog *backlog_new(Db *db);
void backlog_free(Backlog *backlog);

/* Borrows the request, and copies the response. */
void backlog_add(Backlog *backlog, const Request *request, const Response *response);

size_t backlog_count(const Backlog *backlog);

/* Of all their bodies, wherever those lie. */
size_t backlog_bytes(const Backlog *backlog);

/* The first one, which must exist. It is valid until it is dropped. */
Response *backlog_first(Backlog *backlog, const Request **request);
void backlog_drop_first(Backlog *backlog);
