/* --fail-on: a crawl whose exit status tells whether the site has faults. */
#pragma once

#include "cli/crawl_plan.h"
#include "cli/rule_choice.h"

typedef struct {
    RuleChoice choice;
    int64_t revision; /* of the database before the run */
} FailOn;

extern const Option fail_on_options[];

/* Before the run. A crawl that had already finished is bad usage: a check that passed on what was
 * fetched long ago would hide what has broken since. */
bool fail_on_prepare(FailOn *fail_on, const Args *args, const CrawlPlan *plan, GError **error);

void fail_on_clear(FailOn *fail_on);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FailOn, fail_on_clear)

/* After it. Names the faults and the checks that fell short, and returns the exit status. */
int fail_on_judge(const FailOn *fail_on, const CrawlPlan *plan, GError **error);

/* After a run that failed: names the faults that it had found by then. */
void fail_on_print_so_far(const FailOn *fail_on, const CrawlPlan *plan);
