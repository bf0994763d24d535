/* Makes the union of several databases into a crawl that agrees with itself. */
#pragma once

#include "crawl/settings.h"

/* Works out every depth, asks the rules again about what they left out, stores the settings and
 * commits. Sends nothing. */
bool merged_finish(Db *db, const Settings *settings, Usec now, GError **error);
