/* Runs the browser for --render: starts it when a page first needs it, hands pages to its tabs, and
 * starts it again if it dies. */
#pragma once

#include "crawl/setup.h"

#include <event2/event.h>

typedef struct Renderer Renderer;

/* Fails if there is no browser. `named` is the value of --browser, or NULL. The other arguments are
 * borrowed. */
Renderer *renderer_new(struct event_base *base, const Settings *settings, const char *named,
                       const char *user_agent, GError **error);

/* Call before the crawl is freed. Pages that it was rendering are still queued in the database. */
void renderer_free(Renderer *renderer);

void renderer_attach(Renderer *renderer, Crawl *crawl, Db *db);

/* Call at every turn of the loop. Fails if the browser cannot be started. */
bool renderer_work(Renderer *renderer, GError **error);
Usec renderer_wake_time(const Renderer *renderer);

/* The pages that went to the browser in this run. */
int64_t renderer_count(const Renderer *renderer);
