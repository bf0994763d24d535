/* The main content of each page as a Markdown file, in a tree of folders. */
#pragma once

#include "store/db/db.h"

/* Makes `folder` if need be. Each file is replaced whole or not at all, and one that would not
 * change is left alone. Other files there stay. */
bool markdown_export(Db *db, const char *folder, int64_t *pages, GError **error);
