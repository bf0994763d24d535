/* The views of `serve` that are answered at once. */
#pragma once

#include "net/server.h"
#include "run/serve/reader.h"

typedef struct {
    Reader *reader;
    Usec search_may_lag_until;
} Views;

/* False, without a reply, if `path` names no view. */
bool views_serve(Views *views, ServerRequest *request, const char *path);
