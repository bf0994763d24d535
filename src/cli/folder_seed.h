/* A folder of built HTML as the seed of a crawl: "evcrawl check ./public". */
#pragma once

#include "cli/crawl_plan.h"

/* Whether an operand is a path, such as "./public" or "/srv/www", and so cannot be a URL. */
bool folder_seed_is_path(const char *text);

/* Takes the path as the plan's folder. */
bool folder_seed_read(CrawlPlan *plan, const char *path, GError **error);

/* Refuses what a folder's crawl cannot be mixed with. Call once the plan has its settings. */
bool folder_seed_check(const CrawlPlan *plan, const GPtrArray *stored, const Args *args,
                       GError **error);
