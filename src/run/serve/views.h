/* The views of `serve` that are answered at once. Each request opens the database and closes it
 * again, so an idle server never holds back a crawl's checkpoints, and follows --fresh. */
#pragma once

#include "net/server.h"

/* False, without a reply, if `path` names no view. */
bool views_serve(ServerRequest *request, const char *path, const char *db_path);
