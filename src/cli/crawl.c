#include "base/error.h"
#include "cli/config_file.h"
#include "cli/crawl_options.h"
#include "cli/exit_status.h"
#include "cli/fail_on.h"
#include "cli/summary.h"

static int crawl_run(const Args *args, GError **error)
{
    g_auto(CrawlPlan) plan = {0};
    LoopEnd end = {0};
    g_auto(FailOn) fail_on = {0};
    if (!crawl_plan_make(&plan, args, error) || !fail_on_prepare(&fail_on, args, &plan, error))
        return ERROR_FAILED;
    if (crawl_plan_run(&plan, args, &end, error)) {
        summary_print(&plan, &end);
        if (end.signal)
            return SIGNAL_STATUS + end.signal;
        if (exit_status_check_crawl(plan.db, error))
            return fail_on_judge(&fail_on, &plan, error);
    }
    if (end.duration > 0) /* the run did begin */
        fail_on_print_so_far(&fail_on, &plan);
    return ERROR_FAILED;
}

const Command command_crawl = {
    .name = "crawl",
    .operands = "[SEED...]",
    .summary = "Crawl from URLs or domains; run again, it resumes.",
    .options = (const Option *const[]){crawl_seed_options, config_options, crawl_setting_options,
                                       fail_on_options, NULL},
    .examples = "  # One site, a request a second. Run it again to resume.\n"
                "  evcrawl crawl https://example.org/\n"
                "  # Your own site, quickly, with its images and outside links\n"
                "  evcrawl crawl --fresh --delay 50ms --check external,assets example.org\n"
                "  # A hundred pages from each domain of a list\n"
                "  evcrawl crawl --db web.db -i domains.txt --max-pages-per-host 100\n"
                "  # More in evcrawl-recipes(7)\n",
    .run = crawl_run,
};
