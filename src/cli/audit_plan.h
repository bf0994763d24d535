/* What `audit` and `check` are to do with a crawl's findings. The files that the options name are
 * read first, so that a mistake in one shows before a long crawl, not after it. */
#pragma once

#include "cli/rule_choice.h"
#include "format/audit/ignore_file.h"
#include "format/output.h"
#include "store/audit/baseline.h"

typedef struct {
    RuleChoice fail_on;
    RuleChoice shown;
    int format;
    bool shows_all;
    GPtrArray *ignore_files;
    Baseline *baseline; /* NULL for none */
    Output *output;
} AuditPlan;

extern const Option audit_options[];

/* `fail_on` is the default of that option. */
bool audit_plan_make(AuditPlan *plan, const Args *args, const char *fail_on, GError **error);
void audit_plan_clear(AuditPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AuditPlan, audit_plan_clear)

/* Writes the audit of `db`, and returns the exit status. */
int audit_plan_run(const AuditPlan *plan, Db *db, GError **error);

/* The values of --map, for this and for diff. */
UrlMap *url_map_of_args(const Args *args, GError **error);
