/* Which URLs belong to the crawl, by --scope. Every seed leaves a rule in the database, since a
 * list can hold more seeds than memory can. */
#pragma once

#include "crawl/settings.h"
#include "store/scope_rules.h"
#include "web/url.h"

/* What has been learnt from the rules about one host, to spare queries. Zeroed, that is nothing. */
typedef struct {
    bool is_known;
    bool has_rules;
    bool has_whole_port; /* every URL with `whole_port` is in scope */
    unsigned whole_port;
} ScopeMemo;

/* The rule, as yet without a prefix, that stands for the URL's host and port. `name` is that host,
 * and `domain` the end of it that domain_of() gives; the rule borrows both. */
ScopeRule scope_rule_for(const char *name, const char *domain, const Url *url);

/* `rule` is that of the URL, and `memo` that of its host. */
bool scope_contains(Db *db, ScopeMode mode, ScopeMemo *memo, ScopeRule rule, Span path);

/* Whether the stored rules already take in everything that this one could. */
bool scope_covers(Db *db, ScopeMode mode, const ScopeRule *rule);

/* The prefix that a seed with this path brings into scope: "/docs/" for "/docs/intro", and "/" for
 * "/page.php", but "/docs" for "/docs". */
Span scope_prefix_of_seed(Span path);

/* The narrower prefix for a page on someone else's host. "/index.html" and "/docs/intro.html" give
 * their folders, while "/docs", "/jo.doe" and "/profile.php" give themselves. */
Span scope_prefix_of_page(Span path);
