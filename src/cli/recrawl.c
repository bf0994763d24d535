#include "base/error.h"
#include "cli/config_file.h"
#include "cli/crawl_options.h"
#include "cli/summary.h"
#include "run/failing_pages.h"
#include "store/hosts.h"

static const Option recrawl_options[] = {
    OPTION_HEADING("Revisits"),
    {"all", NULL, "Visit every page now, whatever the plan and the budget say.", 0},
    {"forever", NULL, "Keep running, and visit each page when it falls due.", 0},
    {"accept-outage", NULL,
     "Record what each page answers, even if most of its host is gone or redirects to one place.",
     0},
    {"budget", "N", "Revisits a day. Stored. Default: as many as there are pages.", 0},
    {"max-interval", "TIME", "The longest that the plan lets a page wait. Stored. Default: 60d.",
     0},
    {"websub", "URL", "Subscribe to WebSub hubs, which call back at this URL. Implies --forever.",
     0},
    {"listen", "ADDR:PORT", "Where the requests for the URL of --websub arrive.", 0},
    {0},
};

static bool listen_to_hubs(const CrawlPlan *plan, const Args *args, GError **error)
{
    const char *url = args_value(args, "websub");
    const char *place = args_value(args, "listen");
    if (!url && !place)
        return true;
    return url && place ? loop_listen_to_hubs(plan->loop, url, place, error)
                        : error_usage(error, "--websub URL and --listen ADDR:PORT go together");
}

static void describe_first(const char *host, const Outage *outage, int64_t pages, void *user)
{
    *(char **)user = failing_pages_describe_outage(host, outage, pages);
}

static void describe_set_aside(const char *host, Reason reason, G_GNUC_UNUSED int64_t queued,
                               void *user)
{
    *(char **)user = g_strdup_printf("%s: %s", host,
                                     reason == REASON_ROBOTS ? "its robots.txt could not be read"
                                                             : reason_meaning(reason));
}

static bool check_no_outage(Db *db, GError **error)
{
    if (!outages_spoil_run(db, activity_read(db).run_started_at))
        return true;
    g_autofree char *first = NULL;
    outages_each(db, 1, describe_first, (void *)&first);
    if (!first)
        hosts_each_set_aside(db, 1, describe_set_aside, (void *)&first);
    return error_failed(error,
                        "an outage kept the crawl from being brought up to date (%s); the "
                        "earlier copies are kept, and the next recrawl tries again",
                        first);
}

static int recrawl_run(const Args *args, GError **error)
{
    g_auto(CrawlPlan) plan = {
        .recrawl = RECRAWL_DUE | (args_has(args, "all") ? RECRAWL_ALL : 0) |
                   (args_has(args, "accept-outage") ? RECRAWL_ACCEPTS_OUTAGES : 0) |
                   (args_has(args, "forever") || args_has(args, "websub") ? RECRAWL_FOREVER : 0),
    };
    LoopEnd end = {0};
    if (!crawl_plan_make(&plan, args, error) || !listen_to_hubs(&plan, args, error) ||
        !crawl_plan_run(&plan, args, &end, error))
        return ERROR_FAILED;
    summary_print(&plan, &end);
    if (end.signal)
        return SIGNAL_STATUS + end.signal;
    return check_no_outage(plan.db, error) ? 0 : ERROR_FAILED;
}

const Command command_recrawl = {
    .name = "recrawl",
    .summary = "Fetch again what is due, and record what has changed.",
    .options =
        (const Option *const[]){recrawl_options, config_options, crawl_setting_options, NULL},
    .run = recrawl_run,
};
