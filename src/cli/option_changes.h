/* Warnings about options that will not do what the user may expect, given the stored crawl. */
#pragma once

#include "crawl/settings.h"

/* For a resume that adds options, such as --text, which work only as a page is fetched.
 * `revisits_all` is for recrawl --all. */
void option_changes_warn_late(const GPtrArray *stored, const Settings *settings, bool revisits_all);

/* For --fresh with seeds, which forgets the stored options. */
void option_changes_warn_dropped(const GPtrArray *stored, const Settings *settings);
