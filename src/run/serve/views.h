/* What `serve` shows of the database. Each kind of view is made in a worker process of its own. */
#pragma once

#include "run/serve/reply.h"

typedef enum {
    VIEW_PROGRESS,
    VIEW_PAGE,
    VIEW_SEARCH,
    VIEW_REPORT,
    VIEW_PAGES,
    VIEW_FINDINGS,
    VIEW_KINDS
} ViewKind;

/* As in its path, and in assets/main.js. */
const char *view_name(ViewKind kind);

/* The parameters of a request that its response depends on, as one line of JSON. */
char *view_params(ServerRequest *request);

/* A connection to the database, and what is cached between requests. */
typedef struct Views Views;

/* `db_path` is borrowed, and opened at the first request. */
Views *views_new(const char *db_path);
void views_free(Views *views);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Views, views_free)

Reply views_reply(Views *views, ViewKind kind, const char *params);
