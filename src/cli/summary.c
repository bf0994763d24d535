#include "cli/summary.h"

#include "base/log.h"
#include "base/units.h"
#include "run/totals.h"
#include "store/audit/coverage.h"
#include "store/cluster.h"
#include "store/hosts.h"
#include "store/tally.h"
#include "store/urls.h"

static void print_outcome(const CrawlPlan *plan, const LoopEnd *end, const Tally *tally,
                          const char *db_option)
{
    const UnitsText duration = units_duration(end->duration);
    const int64_t queued = tally->by_state[STATE_QUEUED];
    const Usec last_start = db_meta(plan->db, META_LAST_START);
    if (end->signal)
        log_info("Interrupted after %s; everything is saved.", duration.text);
    else if (end->out_of_time)
        log_info("Stopped by --max-time after %s.", duration.text);
    else if (plan->recrawl && end->requests == 0)
        log_info("Nothing is due yet; 'evcrawl recrawl --all%s' visits every page anyway.",
                 db_option);
    else if (plan->resumes && end->requests == 0 && queued == 0 && last_start > 0)
        log_info("This crawl finished %s ago. Bring it up to date with 'evcrawl recrawl%s', or "
                 "start over with --fresh.",
                 units_duration(MAX(clock_now() - last_start, 0)).text, db_option);
    else
        log_info("Finished in %s, with %s %s.", duration.text, units_count(end->requests).text,
                 end->requests == 1 ? "request" : "requests");
}

static void print_changes(Db *db, const char *db_option)
{
    g_autofree char *changes = totals_changes(db, activity_read(db).run_started_at);
    log_info("This run saw %s. List them with 'evcrawl export --table changes%s'.", changes,
             db_option);
}

static void print_limit(const char *option, int64_t value)
{
    log_info("%s %s held URLs back; raise it and run again to release them.", option,
             units_count(value).text);
}

static void print_limits(const CrawlPlan *plan, const Tally *tally)
{
    const Settings *settings = plan->settings;
    const int64_t *skipped = tally->by_reason[STATE_SKIPPED];
    const bool over_budget = skipped[REASON_BUDGET] > 0;
    if ((over_budget || !seed_loader_is_done(plan->seed_loader)) &&
        (db_meta(plan->db, META_PAGES) >= settings->max_pages ||
         cluster_read_record(plan->db).out_of_budget))
        print_limit("--max-pages", settings->max_pages);
    if (over_budget && settings->max_pages_per_host != NO_LIMIT &&
        hosts_any_with_pages(plan->db, settings->max_pages_per_host))
        print_limit("--max-pages-per-host", settings->max_pages_per_host);
    if (skipped[REASON_DEPTH] > 0)
        print_limit("--max-depth", settings->max_depth);
}

/* A bare seed such as "example.org" is tried over https first. If it fell back to http, explains
 * why a crawl that went well shows a failure. */
static void print_fallbacks(const CrawlPlan *plan)
{
    g_autoptr(UrlTable) urls = urls_open(plan->db);
    for (guint i = 0; i < plan->typed_seeds->len; i++) {
        const TypedUrl *seed = plan->typed_seeds->pdata[i];
        UrlRow row;
        if (seed->bare && urls_find(urls, span_of(seed->url), &row) && row.state == STATE_FAILED &&
            row.reason != REASON_DNS)
            log_info("%s counts as failed; typed without a scheme, it was tried over http too.",
                     seed->url);
    }
}

static void print_blind_spots(Db *db)
{
    g_autoptr(GPtrArray) sentences = coverage_blind_spots(db);
    for (guint i = 0; i < sentences->len; i++)
        log_info("%s", (const char *)sentences->pdata[i]);
}

static void print_gaps(Db *db)
{
    g_autoptr(GPtrArray) sentences = coverage_gaps(db);
    if (sentences->len > 0)
        log_info("Not examined, so some checks are partial or not run:");
    for (guint i = 0; i < sentences->len; i++)
        log_info("  %s", (const char *)sentences->pdata[i]);
}

static void print_next_steps(const Tally *tally, const char *db_option)
{
    if (tally->by_state[STATE_QUEUED] > 0)
        log_info("Resume:  evcrawl crawl%s", db_option);
    if (tally->by_state[STATE_FAILED] + tally->by_class[5] > 0)
        log_info("Retry:   evcrawl crawl --retry-failed%s", db_option);
    if (tally->by_state[STATE_SKIPPED] > 0)
        log_info("Ask:     evcrawl why URL%s", db_option);
    if (tally->by_class[2] > 0) {
        log_info("Next:    evcrawl report -o report.html%s", db_option);
        log_info("         evcrawl export -o graph.csv%s", db_option);
    }
}

static void print_next_step_of_node(const CrawlPlan *plan, const char *db_option)
{
    if (cluster_read_record(plan->db).phase == CLUSTER_DONE)
        log_info("This is one node's part. Join all: evcrawl merge -o all.db DB...");
    else
        log_info("Rejoin:  evcrawl crawl%s", db_option);
}

static char *db_option_for(const char *path)
{
    if (g_str_equal(path, "crawl.db"))
        return g_strdup("");
    const bool plain = path[strspn(path, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "./_-")] == '\0';
    g_autofree char *quoted = g_shell_quote(path);
    return g_strconcat(" --db ", plain ? path : quoted, NULL);
}

void summary_print(const CrawlPlan *plan, const LoopEnd *end)
{
    if (log_is_quiet())
        return;
    const Tally tally = tally_read(plan->db);
    g_autofree char *db_option = db_option_for(db_path(plan->db));
    print_blind_spots(plan->db);
    print_outcome(plan, end, &tally, db_option);

    g_autoptr(GPtrArray) lines = totals_lines(plan->db);
    for (guint i = 0; i < lines->len; i++)
        log_info("%s", (const char *)lines->pdata[i]);
    if (plan->recrawl)
        print_changes(plan->db, db_option);
    print_limits(plan, &tally);
    print_fallbacks(plan);
    print_gaps(plan->db);
    if (plan->settings->render)
        log_info("Pages run in the browser: %s", units_count(end->rendered).text);
    if (end->hosts_left_to_proxy > 0)
        log_info("Hosts that only the proxy could resolve, and that were paced by host alone: %s",
                 units_count(end->hosts_left_to_proxy).text);
    if (plan->settings->cluster)
        print_next_step_of_node(plan, db_option);
    else
        print_next_steps(&tally, db_option);
}
