/* The options of the commands that fetch. */
#pragma once

#include "cli/args.h"

extern const Option crawl_seed_options[];

/* Those that are kept with the crawl: see crawl/settings.h. */
extern const Option crawl_setting_options[];

/* The settings on this command line, as a setting list. */
GPtrArray *crawl_options_given(const Args *args);
