/* Responses that wait for the parser's process, first in, first out. Thousands of transfers may
 * end while it reads one page, so bodies past a budget wait in a nameless file. */
#pragma once

#include "store/db/db.h"
#include "web/exchange.h"

typedef struct HeldQueue HeldQueue;

/* The file will lie beside the database, and `db` fails if it cannot be written. */
HeldQueue *held_queue_new(Db *db);
void held_queue_free(HeldQueue *held);

/* Borrows the request, and copies the response. */
void held_queue_add(HeldQueue *held, const Request *request, const Response *response);

size_t held_queue_count(const HeldQueue *held);

/* Of all their bodies, wherever those lie. */
size_t held_queue_bytes(const HeldQueue *held);

/* The first one, which must exist. It is valid until it is dropped. */
Response *held_queue_first(HeldQueue *held, const Request **request);
void held_queue_drop_first(HeldQueue *held);
