#include "cli/fail_on.h"

#include "base/error.h"
#include "base/log.h"
#include "base/units.h"
#include "cli/exit_status.h"
#include "run/status.h"

enum {
    MAX_EXAMPLES = 10
};

const Option fail_on_options[] = {
    OPTION_HEADING("Exit status"),
    {"fail-on", "broken,loops,error,warning",
     "Exit with status 3 if the crawl finds broken links, redirect loops, faults of at least this "
     "severity, or those of a rule of evcrawl-audit(1). Not stored.",
     0},
    {0},
};

static bool refuse_finished_crawl(Db *db, GError **error)
{
    return error_usage(error,
                       "--fail-on: the crawl in %s had already finished, so nothing would be "
                       "checked; start over with --fresh, or judge it as it is with evcrawl audit",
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
    if (!rule_choice_read(&fail_on->choice, args, "fail-on", "none", error))
        return false;
    if (fail_on->choice.rules->len == 0 || !plan->resumes)
        return true;
    fail_on->revision = db_meta(plan->db, META_REVISION);
    return status_read(plan->db).has_work || may_reopen_the_crawl(args, plan) ||
           refuse_finished_crawl(plan->db, error);
}

void fail_on_clear(FailOn *fail_on)
{
    rule_choice_clear(&fail_on->choice);
}

/* The findings that share a target make one line; one without a target is a line by itself. */
typedef struct {
    const AuditFinding *first;
    guint pages;
} Example;

static int more_pages_first(gconstpointer first, gconstpointer second)
{
    const Example *a = first;
    const Example *b = second;
    return (a->pages < b->pages) - (a->pages > b->pages);
}

static GArray *examples_of(const AuditCheck *check)
{
    GArray *examples = g_array_new(FALSE, FALSE, sizeof(Example));
    g_autoptr(GHashTable) pages = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < check->findings->len; i++) {
        const AuditFinding *finding = &g_array_index(check->findings, AuditFinding, i);
        if (i == 0 || !finding->target || finding->target != finding[-1].target ||
            check->rule->is_of_url) {
            g_array_append_val(examples, ((Example){finding, 0}));
            g_hash_table_remove_all(pages);
        }
        g_array_index(examples, Example, examples->len - 1).pages +=
            (guint)g_hash_table_add(pages, (gpointer)finding->url);
    }
    g_array_sort(examples, more_pages_first); /* which is stable */
    return examples;
}

/* "https://example.org/gone (404) on https://example.org/ and 3 more" */
static void print_example(const AuditRule *rule, const Example *example)
{
    const AuditFinding *finding = example->first;
    const bool has_page = finding->target && !rule->is_of_url;
    g_autoptr(GString) line = g_string_new(has_page ? finding->target : finding->url);
    if (finding->detail)
        g_string_append_printf(line, " (%.*s)", (int)strcspn(finding->detail, ";"),
                               finding->detail);
    if (has_page)
        g_string_append_printf(line, " on %s", finding->url);
    if (example->pages > 1)
        g_string_append_printf(line, " and %u more", example->pages - 1);
    log_warning("  %s", line->str);
}

static void print_findings(const AuditCheck *check)
{
    if (check->findings->len == 0)
        return;
    const char *title = check->rule->title;
    log_warning("%c%s: %s", g_ascii_islower(title[1]) ? g_ascii_tolower(title[0]) : title[0],
                title + 1, units_count((int64_t)check->occurrences).text);
    g_autoptr(GArray) examples = examples_of(check);
    for (guint i = 0; i < MIN(examples->len, MAX_EXAMPLES); i++)
        print_example(check->rule, &g_array_index(examples, Example, i));
    if (examples->len > MAX_EXAMPLES)
        log_warning("  and more: evcrawl export --table findings");
}

/* The summary has just given the reasons for those that are partial or not run. */
static void print_states(const Audit *audit)
{
    for (CheckState state = 0; state < CHECK_STATES; state++) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t i = 0; i < audit->check_count; i++)
            if (audit_check_state(&audit->checks[i]) == state)
                g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                       audit->checks[i].rule->name);
        if (names->len > 0)
            log_info("Checks %s: %s", check_state_name(state), names->str);
    }
}

static Audit *run_and_print(const FailOn *fail_on, Db *db)
{
    Audit *audit = audit_run(db, fail_on->choice.rules);
    for (size_t i = 0; i < audit->check_count; i++)
        print_findings(&audit->checks[i]);
    return audit;
}

/* Options that could have reopened a finished crawl may turn out to release nothing. */
static bool found_nothing_to_do(const FailOn *fail_on, const CrawlPlan *plan)
{
    return plan->resumes && db_meta(plan->db, META_REVISION) == fail_on->revision &&
           !status_read(plan->db).has_work;
}

int fail_on_judge(const FailOn *fail_on, const CrawlPlan *plan, GError **error)
{
    if (fail_on->choice.rules->len == 0)
        return 0;
    if (found_nothing_to_do(fail_on, plan)) {
        refuse_finished_crawl(plan->db, error);
        return ERROR_USAGE;
    }
    g_autoptr(Audit) audit = run_and_print(fail_on, plan->db);
    if (!db_check(plan->db, error))
        return ERROR_FAILED;
    print_states(audit);
    return exit_status_of_audit(audit, &fail_on->choice, error);
}

void fail_on_print_so_far(const FailOn *fail_on, const CrawlPlan *plan)
{
    if (plan->db && fail_on->choice.rules->len > 0)
        audit_free(run_and_print(fail_on, plan->db));
}
