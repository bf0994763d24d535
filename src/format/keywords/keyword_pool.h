/* A user's keywords, from a list or a table as people save them: see evcrawl-search(1). */
#pragma once

#include <glib.h>

/* An array of Keyword, as SearchOptions wants it. "-" is standard input. Errors are usage errors
 * that name the file and the line. */
GArray *keyword_pool_read(const char *path, GError **error);
