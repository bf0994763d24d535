#include "base/error.h"
#include "cli/audit_plan.h"
#include "cli/config_file.h"

static int run(const Args *args, GError **error)
{
    g_auto(AuditPlan) plan = {0};
    if (!audit_plan_make(&plan, args, "none", error))
        return ERROR_FAILED;
    g_autoptr(Db) db = db_open(args_db(args), DB_READ, error);
    return db ? audit_plan_run(&plan, db, error) : ERROR_FAILED;
}

const Command command_audit = {
    .name = "audit",
    .summary = "Print a crawl's faults, and what was not examined.",
    .options = (const Option *const[]){audit_options, config_options, NULL},
    .examples = "  # What to mend\n"
                "  evcrawl audit\n"
                "  # Fail on errors that an earlier crawl did not have\n"
                "  evcrawl audit --baseline before.db --fail-on error\n",
    .run = run,
};
