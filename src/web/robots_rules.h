/* The Allow and Disallow rules of one group of a robots.txt, and their matching (RFC 9309, 2.2.2).
 */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* How many bytes wildcard rules may scan for one URL. Only a file built to be slow reaches this,
 * and the URL then counts as disallowed. */
#define ROBOTS_MAX_SEARCH ((size_t)4 * 1024 * 1024)

typedef struct {
    Span pattern; /* in canonical spelling, which is ASCII; absent if no rule matches */
    bool allow;
} RobotsRule;

typedef struct RobotsRulesBuilder RobotsRulesBuilder;
typedef struct RobotsRules RobotsRules;

RobotsRulesBuilder *robots_rules_draft(void);
void robots_rules_add(RobotsRulesBuilder *builder, Span pattern, bool allow);
void robots_rules_discard(RobotsRulesBuilder *builder);

/* Consumes the builder. The result is one block, for g_free(). */
RobotsRules *robots_rules_finish(RobotsRulesBuilder *builder);

uint32_t robots_rules_count(const RobotsRules *rules);
RobotsRule robots_rules_at(const RobotsRules *rules, uint32_t index);

/* The longest matching rule; of equals, an Allow. */
RobotsRule robots_rules_match(const RobotsRules *rules, Span target);
