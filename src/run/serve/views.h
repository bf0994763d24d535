/* What `serve` shows of the database. Each kind of view is made in a worker process of its own. */
#pragma once

#include "run/serve/reply.h"

typedef enum {
    VIEW_PROGRESS,
    VIEW_PAGE,
    VIEW_SEARCH,
    VIEW_REPORT,
    VIEW_KINDS
} ViewKind;

/* As in its path, and in assets/main.js. */
const char *view_name(ViewKind kind);

/* All of a request that its answer depends on, as one line of text. */
char *view_question(ServerRequest *request);

/* A connection to the database, and what is kept from one answer to the next. */
typedef struct Views Views;

/* `db_path` is borrowed, and not opened before a question comes. */
Views *views_new(const char *db_path);
void views_free(Views *views);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Views, views_free)

Reply views_answer(Views *views, ViewKind kind, const char *question);
