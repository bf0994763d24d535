/* --fail-on: a crawl whose exit status tells whether the site has faults. */
#pragma once

#include "cli/crawl_plan.h"
#include "store/audit/audit.h"

typedef struct {
    bool wanted[AUDIT_KINDS];
    bool any;
    int64_t revision; /* of the database before the run */
} FailOn;

extern const Option fail_on_options[];

/* Before the run. A crawl that had already finished is bad usage: a check that passed on what was
 * fetched long ago would hide what has broken since. */
bool fail_on_prepare(FailOn *fail_on, const Args *args, const CrawlPlan *plan, GError **error);

/* After it. Names the faults and returns the exit status. */
int fail_on_judge(const FailOn *fail_on, const CrawlPlan *plan, GError **error);
