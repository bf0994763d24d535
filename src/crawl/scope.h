/* Which URLs belong to the crawl. Every seed leaves a rule in the database, since a list can hold
 * more of them than memory can. */
#pragma once

#include "crawl/core.h"
#include "store/scope_rules.h"

bool scope_contains(Crawl *crawl, Site *site, const Url *url);

/* These release what was left out for want of this rule. */
void scope_add_rule(Crawl *crawl, const ScopeRule *rule);
void scope_add_seed(Crawl *crawl, const Url *seed);
void scope_follow_redirect(Crawl *crawl, const Url *source, const Url *target);
