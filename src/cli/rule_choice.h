/* The rules that an option such as --fail-on names: "error", "broken,loops", "title-missing". */
#pragma once

#include "cli/args.h"
#include "store/audit/rule.h"

typedef struct {
    GPtrArray *rules;   /* in the order of audit_rules() */
    GPtrArray *named;   /* those chosen by their own names */
    bool wants_partial; /* the word "partial" is among them */
} RuleChoice;

/* Reads every value of `option`, or `fallback` if there is none. A severity stands for all rules of
 * at least that severity. */
bool rule_choice_read(RuleChoice *choice, const Args *args, const char *option,
                      const char *fallback, GError **error);

void rule_choice_clear(RuleChoice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RuleChoice, rule_choice_clear)

/* Ends the message about a word that is no rule's name. */
char *rule_choice_hint(Span word);
