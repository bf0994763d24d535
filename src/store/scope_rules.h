/* The scope_rule table: what each seed brings into scope. crawl/parts/scope.c gives it its
 * meaning. */
#pragma once

#include "store/db/db.h"

typedef struct {
    const char *domain;
    const char *site; /* the host without "www."; in a query, NULL matches any */
    unsigned port;    /* 0 for the scheme's own */
    Span prefix;
    bool prefix_only;
} ScopeRule;

/* False if it was there already. */
bool scope_rules_add(Db *db, const ScopeRule *rule);

bool scope_rules_exist(Db *db);

/* Whether any rule has this domain and site. */
bool scope_rules_any(Db *db, const ScopeRule *question);

/* Whether a rule that is not prefix_only has this domain and, if one is named, site and port. */
bool scope_rules_any_whole(Db *db, const ScopeRule *question);

/* The last of the site's prefixes that does not sort after the question's, or NULL. */
char *scope_rules_last_prefix(Db *db, const ScopeRule *question);
