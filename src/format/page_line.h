/* A page as one line of JSON, for --stream. */
#pragma once

#include "crawl/settings.h"
#include "store/schema.h"

/* Appends its row of the view pages, and the text, content and extracts that `settings` keep.
 * Appends nothing for a URL that is not a fetched page. */
void page_line_append(GString *out, Db *db, const Settings *settings, UrlId id);
