#include "base/error.h"
#include "cli/audit_plan.h"
#include "cli/config_file.h"
#include "cli/crawl_options.h"
#include "cli/crawl_plan.h"
#include "cli/exit_status.h"

/* All of --check that stays on the site. */
#define ON_SITE_CHECKS "assets,fragments,seo"

static const Option seed_options[] = {
    OPTION_HEADING("Seeds"),
    {"input", "FILE", "Read seeds from a list; - is standard input. Repeatable.", 'i'},
    {"known-urls", "FILE", "Also fetch the URLs of this list, where they are in scope.", 0},
    {0},
};

static void add_option(Args *args, const char *name, const char *value)
{
    const GivenOption given = {command_option(&command_crawl, name), g_strdup(value)};
    g_array_append_val(args->given, given);
}

/* The command line of the crawl that comes before the audit. */
static Args *crawl_args(const Args *args)
{
    Args *crawl = args_new();
    args_append(crawl, args);
    add_option(crawl, "fresh", "");
    add_option(crawl, "check", ON_SITE_CHECKS);
    if (!args_has(args, "db"))
        add_option(crawl, "db", DB_NAMELESS);
    return crawl;
}

/* What a crawl found before it failed is worth reading, but the failure gives the exit status. */
static int audit_after_failure(const AuditPlan *audit, const CrawlPlan *crawl, const LoopEnd *end)
{
    if (end->duration > 0) /* the run did begin */
        audit_plan_run(audit, crawl->db, NULL);
    return ERROR_FAILED;
}

static int run(const Args *typed, GError **error)
{
    if (typed->operand_count == 0 && !args_has(typed, "input") && !args_has(typed, "db")) {
        error_set(error, ERROR_USAGE, "name the site, as in 'evcrawl check https://example.org/'");
        return ERROR_USAGE;
    }
    if (args_has(typed, "stream")) {
        error_set(error, ERROR_USAGE, "--stream is for 'evcrawl crawl': check prints its audit");
        return ERROR_USAGE;
    }
    g_autoptr(Args) args = crawl_args(typed);
    g_auto(AuditPlan) audit = {0};
    g_auto(CrawlPlan) crawl = {0};
    LoopEnd end = {0};
    if (!audit_plan_make(&audit, args, "error", error) || !crawl_plan_make(&crawl, args, error))
        return ERROR_FAILED;
    if (!crawl_plan_run(&crawl, args, &end, error))
        return audit_after_failure(&audit, &crawl, &end);
    if (end.signal)
        return SIGNAL_STATUS + end.signal;
    if (!exit_status_check_crawl(crawl.db, error))
        return audit_after_failure(&audit, &crawl, &end);
    return audit_plan_run(&audit, crawl.db, error);
}

const Command command_check = {
    .name = "check",
    .operands = "[SEED...]",
    .summary = "For CI: crawl afresh with every on-site check, audit, and fail on errors.",
    .options = (const Option *const[]){audit_options, config_options, seed_options,
                                       crawl_setting_options, NULL},
    .examples = "  # A folder of built HTML, with no server\n"
                "  evcrawl check ./public --base-url https://example.org/\n"
                "  # A preview on this machine, as annotations of GitHub Actions\n"
                "  evcrawl check --delay 0 --format github http://127.0.0.1:8000/\n"
                "  # With outside links too, and keep the crawl\n"
                "  evcrawl check --check external --db site.db https://example.org/\n",
    .run = run,
};
