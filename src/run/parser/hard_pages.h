/* Reads the pages that would hold up the loop or could crash it: the few that need gumbo, and the
 * very large or dense ones. Each response is held back while a child process reads its page. To
 * the crawl its request is still in flight, so a kill loses nothing. */
#pragma once

#include "store/db/db.h"
#include "web/exchange.h"
#include "web/html/html.h"

#include <event2/event.h>

typedef struct {
    /* What is to be read. It need last only until the next callback. */
    HtmlTask (*task)(const Response *response, void *user);
    /* Called once for each added response, which now has its `page`. */
    void (*ready)(const Request *request, const Response *response, void *user);
    void *user;
} HardPageCallbacks;

typedef struct HardPages HardPages;

/* Starts no process yet. */
HardPages *hard_pages_new(struct event_base *base, Db *db, const HardPageCallbacks *callbacks);

/* Starts a child that stays. After a fork, each page of memory faults again when the crawler next
 * writes to it, so this is cheapest while the crawler is small. */
void hard_pages_start_early(HardPages *pages);

/* Abandons the waiting responses, without callbacks. */
void hard_pages_free(HardPages *pages);

/* The request is borrowed until `ready` is called, which is never from within this function. */
void hard_pages_add(HardPages *pages, const Request *request, const Response *response);

/* Whether so much is waiting that no more should be fetched for now. */
bool hard_pages_are_backed_up(const HardPages *pages);
