/* The closing summary of a run, on stderr. */
#pragma once

#include "cli/crawl_plan.h"

void summary_print(const CrawlPlan *plan, const LoopEnd *end);
