/* The exit status of a crawl, and the one that --fail-on gives an audit. */
#pragma once

#include "cli/rule_choice.h"
#include "store/audit/audit.h"

#define EXIT_FAULTS 3

/* False, with the commonest cause, if no page answered 2xx. */
bool exit_status_check_crawl(Db *db, GError **error);

/* EXIT_FAULTS if a chosen rule has findings. Otherwise 0, unless that would be a false all-clear:
 * then ERROR_FAILED, with the reason in `error`. The audit must have run the chosen rules. */
int exit_status_of_audit(const Audit *audit, const RuleChoice *choice, GError **error);
