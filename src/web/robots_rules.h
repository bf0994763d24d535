/* The Allow and Disallow rules of one group of a robots.txt, and their matching (RFC 9309, 2.2.2).
 */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* The bytes that wildcard rules may search for one target. Only a file built to be slow gets there,
 * and the target is then taken as disallowed. */
#define ROBOTS_MAX_SEARCH ((size_t)4 * 1024 * 1024)

typedef struct {
    Span pattern; /* in canonical spelling, which is ASCII; absent if no rule matches */
    bool allow;
} RobotsRule;

typedef struct RobotsRulesDraft RobotsRulesDraft;
typedef struct RobotsRules RobotsRules;

RobotsRulesDraft *robots_rules_draft(void);
void robots_rules_add(RobotsRulesDraft *draft, Span pattern, bool allow);
void robots_rules_discard(RobotsRulesDraft *draft);

/* Consumes the draft. The result is one block, for g_free(). */
RobotsRules *robots_rules_finish(RobotsRulesDraft *draft);

uint32_t robots_rules_count(const RobotsRules *rules);
RobotsRule robots_rules_at(const RobotsRules *rules, uint32_t index);

/* The longest matching rule; of equals, an Allow. */
RobotsRule robots_rules_match(const RobotsRules *rules, Span target);
