#include "cli/fail_on.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "run/status.h"

enum {
    CONDITION_MET = 3,
    MAX_EXAMPLES = 10
};

const Option fail_on_options[] = {
    OPTION_HEADING("Exit status"),
    {"fail-on", "broken,loops",
     "Exit with status 3 if the crawl finds broken links, redirect loops, or either. Not stored.",
     0},
    {0},
};

static const struct {
    const char *word;
    const char *heading;
    const char *view;
} conditions[AUDIT_KINDS] = {
    [AUDIT_BROKEN] = {"broken", "broken links", "broken_links"},
    [AUDIT_LOOPS] = {"loops", "redirect loops", "redirect_chains"},
};

static bool read_condition(FailOn *fail_on, Span word, GError **error)
{
    for (AuditKind kind = 0; kind < AUDIT_KINDS; kind++)
        if (span_equal_nocase(word, span_of(conditions[kind].word))) {
            fail_on->wanted[kind] = fail_on->any = true;
            return true;
        }
    return error_usage(error, "--fail-on: expected broken, loops or broken,loops, not '%.*s'",
                       SPAN_ARGS(word));
}

static bool refuse_finished_crawl(Db *db, GError **error)
{
    return error_usage(error,
                       "--fail-on: the crawl in %s had already finished, so nothing would be "
                       "checked; start over with --fresh",
                       db_path(db));
}

static bool may_reopen_the_crawl(const Args *args, const CrawlPlan *plan)
{
    g_autoptr(GPtrArray) stored = setting_list_read(plan->db);
    return args_has(args, "add") || args_has(args, "retry-failed") ||
           args_has(args, "known-urls") || args_has(args, "sitemap") ||
           setting_lists_differ(stored, plan->settings->list, NULL);
}

bool fail_on_prepare(FailOn *fail_on, const Args *args, const CrawlPlan *plan, GError **error)
{
    *fail_on = (FailOn){0};
    g_autoptr(GPtrArray) values = args_values(args, "fail-on");
    for (guint i = 0; i < values->len; i++)
        for (Span rest = span_of(values->pdata[i]); rest.data;)
            if (!read_condition(fail_on, span_trim(span_cut(&rest, ',')), error))
                return false;
    if (!fail_on->any || !plan->resumes)
        return true;
    fail_on->revision = db_meta(plan->db, META_REVISION);
    return status_read(plan->db).has_work || may_reopen_the_crawl(args, plan) ||
           refuse_finished_crawl(plan->db, error);
}

static bool is_met(Db *db, AuditKind kind)
{
    g_autoptr(GPtrArray) examples = g_ptr_array_new_with_free_func(g_free);
    log_step("looking for faults");
    const AuditCount count = audit_count(db, kind, MAX_EXAMPLES, examples);
    log_progress_end();
    if (count.rows > 0)
        log_warning("%s: %s", conditions[kind].heading, units_count(count.rows).text);
    for (guint i = 0; i < examples->len; i++)
        log_warning("  %s", (const char *)examples->pdata[i]);
    if (count.faults > MAX_EXAMPLES)
        log_warning("  and more: evcrawl export --table %s", conditions[kind].view);
    return count.rows > 0;
}

/* Options that could have reopened a finished crawl may turn out to release nothing. */
static bool found_nothing_to_do(const FailOn *fail_on, const CrawlPlan *plan)
{
    return plan->resumes && db_meta(plan->db, META_REVISION) == fail_on->revision &&
           !status_read(plan->db).has_work;
}

int fail_on_judge(const FailOn *fail_on, const CrawlPlan *plan, GError **error)
{
    if (fail_on->any && found_nothing_to_do(fail_on, plan)) {
        refuse_finished_crawl(plan->db, error);
        return ERROR_USAGE;
    }
    bool met = false;
    for (AuditKind kind = 0; kind < AUDIT_KINDS; kind++)
        met |= fail_on->wanted[kind] && is_met(plan->db, kind);
    if (!db_check(plan->db, error))
        return ERROR_FAILED;
    return met ? CONDITION_MET : 0;
}
