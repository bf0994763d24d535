/* Finds the row of a URL as a person types it: "example.org/a?utm_source=x#top", or just "/a". */
#pragma once

#include "crawl/settings.h"
#include "store/urls.h"

/* Text that is no URL, or a path that several hosts have, is a usage error. A URL that the crawl
 * does not know is a failure. */
bool url_finder_find(Db *db, UrlTable *urls, const Settings *settings, const char *text,
                     UrlRow *row, GError **error);
