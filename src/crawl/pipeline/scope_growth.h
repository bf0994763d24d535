/* Widens the scope, and queues the known URLs that were left out for want of the new rule. */
#pragma once

#include "crawl/pipeline/state.h"

void scope_growth_add_rule(Crawl *crawl, const ScopeRule *rule);
void scope_growth_add_seed(Crawl *crawl, const Url *seed);

/* The scope follows a seed that redirects, as from old.example to new.example. */
void scope_growth_follow_redirect(Crawl *crawl, const Url *source, const Url *target);
