/* The settings that all nodes of a cluster must share. */
#pragma once

#include "crawl/settings.h"

#include <jansson.h>

/* An object of strings, by option. It holds no secret. `typed_seeds`, of TypedUrl, and `db`, which
 * may be NULL, give the seeds of this command line and of earlier ones. */
json_t *shared_settings_of(const Settings *settings, const GPtrArray *typed_seeds, Db *db);
